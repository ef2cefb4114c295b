import json
import textwrap
import unicodedata
from datetime import date, timedelta

import pytest

from nerbeam.queries import news
from nerbeam.queries.articles import Article, article_by_key
from nerbeam.queries.news import Selection
from nerbeam.queries.paging import Window
from nerbeam.queries.passages import paragraphs
from nerbeam.queries.profile import profile
from nerbeam.queries.search import Identity, identity_by_id, ranked, search
from nerbeam.queries.stories import Narrowing, lead_stories, stories_of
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
            *("ba nguyen thi man", "Tổng giám đốc Nguyễn Thị Mận", "pho chu tich nguyen thi man"),
            unicodedata.normalize("NFD", "Nguyễn Thị Mận"),
        ],
        "Hà Nội": ["ha noi", "Hanoi", "q1858", named(index, "Hà Nội").identity_id.upper()],
        "TP.HCM": ["tp hcm", "TPHCM", "Thành phố Hồ Chí Minh", "Ho Chi Minh City", "saigon"],
        "Gốm Sao Mai": ["cong ty co phan gom sao mai"],
        "Quillon & Sons": ["quillon and sons", "quillon"],
    }
    for name, typed in spellings.items():
        found = {each: named(index, each) for each in typed}
        assert all(one and name in " ".join(one.names) for one in found.values()), found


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


def test_a_country_comes_before_its_team():
    team = Identity("", "ORG", "Đội tuyển Lào", None, None, ["Lào"], "Q1", None, None, 0, 50)
    country = Identity("", "LOC", "Laos", "Lào", None, [], "Q819", None, None, 0, 5)
    assert ranked([(team, True), (country, True)], "lao").meant == country


def test_a_hard_wrapped_text_has_its_paragraphs():
    paragraph = textwrap.fill("The board of the old harbour met on a wet Monday. " * 5, 72)
    lines = paragraphs(Article(None, {"text": f"{paragraph}\n\n{paragraph}"}, [], [], []), "text")
    assert ["".join(each.text for each in line).split() for line in lines] == [
        paragraph.split()
    ] * 2


def test_what_is_no_name_finds_nothing(index):
    for typed in ["", "%", "_", ".*", "x'; --", "\0", "\udcff", "enn", "0" * 32, "zz " * 5000]:
        assert search(index, typed).identities == []
    assert search(index, "hanoi", "PER").identities == []


def test_every_profile_agrees_with_the_tables(index, archive):
    counts = ("mention_count", "story_count")
    for row in rows(archive, "identities"):
        found = profile(index, identity_by_id(index, row["identity_id"]))
        assert [getattr(found, each) for each in counts] == [row[each] for each in counts]
        assert found.last_seen == row["last_seen"]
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
    assert ["".join(piece.text for piece in line).strip() for line in lines] == FACTORY.splitlines()
    assert [piece.text for piece in lines[1] if piece.name] == ["Mận"]
    assert [piece.text for piece in lines[1] if piece.is_quoted] == [FACTORY.split('"')[1]]


def test_stories_are_narrowed_and_paged(index):
    def ids(name, selection=Selection(), beside=None, page=1, size=15):  # noqa: B008
        window = Window.of_page(page, size)
        found = stories_of(index, named(index, name), selection, Narrowing(beside), window)
        return found.total, [each.source.doc_id for each in found]

    assert ids("hanoi") == (3, ["en-4", "en-1", "vi-copy"])
    assert ids("hanoi", MARCH) == ids("hanoi", beside=named(index, "venn")) == (1, ["en-4"])
    assert ids("hanoi", Selection(lang="vi")) == (1, ["vi-copy"])
    assert [ids("hanoi", page=page, size=2)[1] for page in (2, 10**30)] == [["vi-copy"], []]


def test_rankings(index):
    assert names(news.most_named(index, MARCH))[:2] == [("Lisbon", 3), ("Orla Venn", 3)]
    assert names(news.most_named(index, Selection(lang="vi"), "LOC"))[0] == ("Huế", 3)
    assert names(news.most_named(index, Selection(), "PER"))[0] == ("Orla Venn", 3)
    earlier = news.earlier_period(MARCH, news.extent(index))
    assert names(news.rising(index, MARCH, earlier)) == [("Lisbon", 3), ("Orla Venn", 3)]
    assert not news.earlier_period(Selection(date(2026, 2, 1), None), news.extent(index))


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
        "Giám đốc, Công ty Gốm Sao Mai (current; seen 3 Feb 2026 to 4 Feb 2026; 1 story)",
        "“Chúng tôi sẽ tuyển thêm hai trăm thợ gốm trong năm nay” [vi-copy, 4 Feb 2026]",
        "Vietnamese Hà Nội English Hanoi",
        "Q1858",
        "Harbourline Freight (former; seen 3 Mar 2026; 1 story)",
        "5 Mar 2026 met Ruth Kiprel: Orla Venn met",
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
