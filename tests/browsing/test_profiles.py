import json
import unicodedata
from datetime import date, timedelta

import pytest

from nerbeam.queries import news
from nerbeam.queries.articles import article_by_key
from nerbeam.queries.news import Selection
from nerbeam.queries.passages import paragraphs
from nerbeam.queries.profile import lead_stories, profile, stories_of
from nerbeam.queries.search import Identity, identity_by_id, ranked, search
from nerbeam.web.browser.chart import chart_of
from tests.browsing.news import FACTORY, named
from tests.helpers import ROOT, rows

MARCH = Selection(date(2026, 3, 1), date(2026, 3, 7))


def names(ranking):
    return [(each.identity.name, each.stories) for each in ranking]


def test_a_name_is_found_however_it_is_typed(index):
    spellings = {
        "Nguyễn Thị Mận": [
            *("nguyen thi man", " NGUYỄN  THỊ MẬN ", "bà Nguyễn Thị Mận", "thi man", "nguy ma"),
            unicodedata.normalize("NFD", "Nguyễn Thị Mận"),
        ],
        "Hà Nội": ["ha noi", "Hanoi", "q1858", named(index, "Hà Nội").identity_id.upper()],
        "TP.HCM": ["tp hcm", "TPHCM", "Thành phố Hồ Chí Minh", "Ho Chi Minh City", "saigon"],
        "Quillon & Sons": ["quillon and sons", "quillon"],
    }
    for name, typed in spellings.items():
        found = {each: named(index, each) for each in typed}
        assert all(one and name in one.names for one in found.values()), found


def test_typed_diacritics_choose_between_names(index):
    assert [named(index, each).name for each in ("Lê Văn Hùng", "lê văn hưng")] == [
        "Lê Văn Hùng",
        "Lê Văn Hưng",
    ]
    either = search(index, "le van hung")
    assert (either.meant, len(either.identities)) == (None, 2)


def test_a_passing_first_name_does_not_hide_the_well_known(index):
    assert [each.name for each in search(index, "orla").identities] == ["Orla Venn", "Orla"]


@pytest.mark.parametrize(
    ("rival", "stories", "is_plain"),
    [("Sông Lam FC", 9, True), ("Sông Lam", 9, False), ("Sông Lam", 2, True)],
)
def test_a_name_is_plain_beside_an_alias_or_a_rare_namesake(rival, stories, is_plain):
    def identity(name, stories):
        return Identity("", "LOC", name, None, None, ["Sông Lam"], None, None, None, 0, stories)

    river = identity("Sông Lam", 20)
    matches = ranked([(river, True), (identity(rival, stories), True)], "song lam")
    assert matches.meant == (river if is_plain else None)


def test_what_is_no_name_finds_nothing(index):
    for typed in ["", "%", "_", ".*", "x'; --", "\0", "\udcff", "enn", "0" * 32, "zz " * 5000]:
        assert search(index, typed).identities == []
    assert search(index, "hanoi", "PER").identities == []


def test_every_profile_agrees_with_the_tables(index, archive):
    counts = ("mention_count", "story_count")
    for row in rows(archive, "identities"):
        found = profile(index, identity_by_id(index, row["identity_id"]))
        assert [getattr(found, each) for each in counts] == [row[each] for each in counts]
        assert found.last_seen == (row["last_seen"] and row["last_seen"].replace(tzinfo=None))
        assert len(found.sentences) == row["story_count"]


def test_every_article_is_read_whole_from_its_row_groups(index, archive):
    mentions = rows(archive, "mentions")
    for row in rows(archive, "documents"):
        found = article_by_key(index, row["doc_key"])
        assert (found.source.doc_id, found.fields["text"]) == (row["doc_id"], row["text"])
        own = {each["mention_id"] for each in mentions if each["doc_key"] == row["doc_key"]}
        assert {each.mention_id for each in found.names} == own


def test_a_profile_counts_a_reprint_once_and_gives_its_evidence(index):
    found = profile(index, named(index, "nguyen thi man"))
    assert found.weeks == {date(2026, 2, 2): 1, date(2026, 3, 2): 1}
    (post,) = found.posts
    assert (post.title, post.organisation.name, post.stories) == (
        "giám đốc",
        "Công ty Gốm Sao Mai",
        1,
    )
    assert post.evidence.text == FACTORY.splitlines()[0]
    assert [each.text for each in found.quotes] == [FACTORY.split('"')[1]]
    assert sorted(names(found.neighbours)) == [
        ("Công ty Gốm Sao Mai", 1),
        ("Huế", 1),
        ("Hà Nội", 1),
    ]
    # This article's accents are stored apart from their letters.
    pieces = [(each.text, bool(each.name)) for each in found.sentences[0].pieces]
    assert pieces == [("Sáng nay bà ", False), ("Nguyễn Thị Mận", True), (" thăm Huế.", False)]


def test_an_organisation_lists_its_people(index):
    (post,) = profile(index, named(index, "harbourline")).posts
    assert (post.person.name, post.status) == ("Orla Venn", "former")


def test_an_article_is_cut_at_its_names_and_quotations(index, archive):
    (key,) = [row["doc_key"] for row in rows(archive, "documents") if row["doc_id"] == "vi-1"]
    lines = paragraphs(article_by_key(index, key), "text")
    assert ["".join(piece.text for piece in line) for line in lines] == FACTORY.splitlines()
    assert [piece.text for piece in lines[1] if piece.name] == ["Mận"]
    assert [piece.text for piece in lines[1] if piece.is_quoted] == [FACTORY.split('"')[1]]


def test_stories_are_narrowed_and_paged(index, monkeypatch):
    def ids(name, selection=Selection(), beside=None, page=1):  # noqa: B008
        count, found = stories_of(index, named(index, name), selection, beside=beside, page=page)
        return count, [each.source.doc_id for each in found]

    assert ids("hanoi") == (3, ["en-4", "en-1", "vi-copy"])
    assert ids("hanoi", MARCH) == ids("hanoi", beside=named(index, "venn")) == (1, ["en-4"])
    assert ids("hanoi", Selection(lang="vi")) == (1, ["vi-copy"])
    monkeypatch.setattr("nerbeam.queries.profile.PAGE_SIZE", 2)
    assert [ids("hanoi", page=page)[1] for page in (2, 10**30)] == [["vi-copy"], []]


def test_rankings(index):
    assert names(news.most_named(index, MARCH))[:2] == [("Lisbon", 3), ("Orla Venn", 3)]
    assert names(news.most_named(index, Selection(lang="vi"), "LOC"))[0] == ("Huế", 3)
    assert names(news.most_named(index, Selection(), "PER"))[0] == ("Orla Venn", 3)
    assert names(news.rising(index, MARCH)) == [("Lisbon", 3), ("Orla Venn", 3)]
    assert news.rising(index, Selection(date(2026, 2, 1), date(2026, 2, 7))) is None


def test_lead_stories_are_about_different_things(index):
    leads = lead_stories(index, news.most_named(index, MARCH), MARCH)
    assert [(each.identity.name, passage.source.doc_id) for each, passage in leads] == [
        ("Lisbon", "en-secret"),
        ("Orla Venn", "en-4"),
        ("Huế", "vi-4"),
    ]


@pytest.mark.parametrize("weeks", [1, 12, 110, 111, 5000])
def test_a_chart_loses_no_story_and_has_no_gap(weeks):
    last = date(2026, 3, 2)
    stories = {last - timedelta(weeks=back): back + 1 for back in range(0, weeks, 3)}
    bars = chart_of(stories).bars
    assert 12 <= len(bars) <= 110
    for bar, following in zip(bars, [*bars[1:], None], strict=True):
        inside = [n for week, n in stories.items() if bar.first_day <= week <= bar.last_day]
        assert bar.stories == sum(inside)
        assert not following or following.first_day - bar.last_day == timedelta(1)
    assert sum(bar.stories for bar in bars) == sum(stories.values())


def test_show_prints_a_profile(nerbeam, archive, capsys):
    assert nerbeam("show", archive, "nguyen", "thi", "man") == 0
    assert nerbeam("show", archive, "hanoi") == nerbeam("show", archive, "venn") == 0
    printed = " ".join(capsys.readouterr().out.split())
    for expected in [
        "Nguyễn Thị Mận (person)",
        "giám đốc, Công ty Gốm Sao Mai (1 story; last on 4 Feb 2026)",
        "“Chúng tôi sẽ tuyển thêm hai trăm thợ gốm trong năm nay” [vi-copy, 4 Feb 2026]",
        "Vietnamese Hà Nội English Hanoi",
        "Q1858",
        "Harbourline Freight (former; 1 story; last on 3 Mar 2026)",
    ]:
        assert expected in printed
    assert "\x1b" not in printed


def test_show_lists_candidates_whose_ids_lead_on(nerbeam, archive, capsys):
    assert nerbeam("show", archive, "le van hung", "--json") == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["profile"], len(answer["candidates"])) == (None, 2)
    chosen = answer["candidates"][1]
    nerbeam("show", archive, "le van hung")
    assert f"{chosen['identity_id']}  {chosen['name']}" in capsys.readouterr().out
    nerbeam("show", archive, chosen["identity_id"], "--json")
    found = json.loads(capsys.readouterr().out)["profile"]
    assert chosen["name"] in found["sentences"][0]["text"]
    documented = (ROOT / "docs/browsing.md").read_text()
    assert [key for key in found if f"`{key}`" not in documented] == []


def test_show_says_what_is_wrong(nerbeam, archive, tmp_path, capsys):
    for folder, status, message in [
        (archive, 1, "no name in"),
        (tmp_path, 2, "is not a nerbeam output folder"),
        (ROOT / "tests/store/version_1/folder", 2, "run `nerbeam resolve"),
    ]:
        assert nerbeam("show", folder, "nobody") == status
        assert message in capsys.readouterr().err
