import pytest

from tests import scripted
from tests.helpers import gold_document, rows, write_jsonl

VI = "Hôm nay ở đây có rất nhiều người đến từ"


@pytest.fixture
def entities(run, tmp_path, out):
    """Runs marked texts with a tagger that knows just their names."""

    def entities(*texts, flags=()):
        documents = [gold_document(text) for text in texts]
        names = {}
        for document in documents:
            for start, end, label in map(dict.values, document.pop("entities")):
                names.setdefault(label, []).append(document["text"][start:end])
            document["lang"] = "en" if document["text"].isascii() else "vi"
        model = scripted.save(tmp_path / "own", names)
        assert (
            run(write_jsonl(tmp_path / "a.jsonl", documents), "--skip-words", *flags, model=model)
            == 0
        )
        return rows(out, "entities")

    return entities


def merges(entities):
    names = {row["entity_id"]: row["name"] for row in entities}
    assert all(
        (row["merge_rule"] is None) == (row["canonical_id"] == row["entity_id"]) for row in entities
    )
    return {
        row["name"]: (names[row["canonical_id"]], row["merge_rule"])
        for row in entities
        if row["merge_rule"]
    }


def test_counts_dates_and_reprints(run, tmp_path, out):
    texts = ["Về Thanh Hoá rồi Thanh Hóa.", "Ở Thanh Hóa.", "Ở  Thanh Hóa.\n"]
    records = [{"text": text, "date": f"2024-03-0{day}"} for day, text in enumerate(texts, 1)]
    run(write_jsonl(tmp_path / "a.jsonl", records), "--skip-words")
    (row,) = rows(out, "entities")
    assert (row["name"], row["aliases"]) == ("Thanh Hóa", ["Thanh Hoá"])
    assert (row["mention_count"], row["document_count"]) == (3, 2)
    assert (row["first_seen"].day, row["last_seen"].day) == (1, 3)


def test_a_document_counts_once_however_often_it_has_the_name(run, tmp_path, out):
    records = [{"text": "Ở Thanh Hóa. " * times} for times in (3, 5, 1)]
    run(write_jsonl(tmp_path / "a.jsonl", records), "--skip-words")
    (row,) = rows(out, "entities")
    assert (row["mention_count"], row["document_count"]) == (9, 3)


def test_what_is_merged(entities):
    found = entities(
        f"{VI} [tỉnh Khánh Hòa|LOC], [Khánh Hoà|LOC], [TP.HCM|LOC] và [TPHCM|LOC].",
        f"{VI} [Thành phố Hồ Chí Minh|LOC], [Đà Nẵng|LOC], [ĐH Huế|ORG] và [Đại học Huế|ORG].",
        "Ships from [Da Nang|LOC] carry the [Coastal Forest Institute|ORG] ([CFI|ORG]).",
    )
    assert merges(found) == {
        "Khánh Hoà": ("tỉnh Khánh Hòa", "prefix"),
        "TP.HCM": ("Thành phố Hồ Chí Minh", "abbreviation"),
        "TPHCM": ("Thành phố Hồ Chí Minh", "abbreviation"),
        "ĐH Huế": ("Đại học Huế", "abbreviation"),
        "Da Nang": ("Đà Nẵng", "diacritics"),
        "CFI": ("Coastal Forest Institute", "acronym"),
    }
    assert next(row["aliases"] for row in found if row["name"] == "Đà Nẵng") == ["Da Nang"]


def test_what_is_in_doubt_stays_apart(entities):
    found = entities(
        f"{VI} [tỉnh Thanh Hóa|LOC] và [thành phố Thanh Hóa|LOC].",
        f"{VI} [huyện Hòa Bình|LOC]" + ", [Hòa Bình|LOC]" * 6,
        f"{VI} [xã Minh Khai|LOC], [Minh Khai|LOC].",
        f"{VI} [thành phố Cảng|LOC] và [Cảng|LOC].",
        f"{VI} [Lê Hùng|PER], [Lê Hưng|PER], [Thành Lân|PER], [Thanh Lan|PER], [Hồ Chí Minh|PER].",
        f"{VI} [TP.HCM|LOC], [quận 1|LOC] và [1|LOC].",
        f"{VI} [thủ đô Thái Lan|LOC], [Thái Lan|LOC]"
        + ", [thành phố Mexico|LOC]" * 2
        + ", [Mexico|LOC]" * 70,
        "[Le Hung|PER] joined [Air Bay|ORG] ([AB|ORG]).",
        "So did [Ash Bank|ORG] ([AB|ORG]).",
    )
    assert merges(found) == {}


def test_gazetteer_ids_join_and_separate(entities, tmp_path):
    names = tmp_path / "names.csv"
    names.write_text(
        "name,label,id,aliases\nSài Gòn,LOC,1,Gia Định\nhuyện Sơn Hà,LOC,2,\nSơn Hà,LOC,3,"
    )
    text = f"{VI} [Sài Gòn|LOC], [Gia Định|LOC], [huyện Sơn Hà|LOC], [Sơn Hà|LOC] với 5 xe."
    found = entities(text, flags=["--gazetteer", names, "--patterns", "all"])
    assert merges(found) == {"Sài Gòn": ("Gia Định", "gazetteer")}
    assert sorted(row["kb_id"] for row in found) == ["1", "1", "2", "3"]


def test_an_articles_own_acronym_is_not_the_gazetteers(entities, tmp_path):
    (tmp_path / "names.csv").write_text("name,label,id,aliases\nAir Bay,ORG,1,AB")
    texts = ["So [Ash Bank|ORG] ([AB|ORG]) said.", "Then [Air Bay|ORG] left, as [AB|ORG] does."]
    texts.append("Both [Air Bay|ORG] and its [AB|ORG] arm stayed, as [Air Bay|ORG] said.")
    found = entities(*texts, flags=["--gazetteer", tmp_path / "names.csv"])
    assert merges(found) == {"AB": ("Air Bay", "gazetteer")}


def test_stubs_with_different_headlines_are_no_reprints(run, tmp_path, out):
    records = [{"title": f"Lan wins {n}", "text": "Watch the video."} for n in range(3)]
    run(write_jsonl(tmp_path / "a.jsonl", records))
    assert rows(out, "entities")[0]["document_count"] == 3
