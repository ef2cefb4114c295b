"""Names that no base has. Each expected string has a letter for each name, by article."""

from itertools import permutations

import pytest

from nerbeam.knowledge.names import person_to_show
from tests.knowledge.marked import identities

MINISTER = "Thứ trưởng [Bộ Xây dựng|ORG] [Lê Văn Mộc|PER] phát biểu."
PRINCIPAL = "Ông [Lê Văn Mộc|PER], Hiệu trưởng [Trường Cao đẳng Sao Mai|ORG], dự lễ."


def names(label, *spellings):
    return identities(*(f"Tin về [{each}|{label}] hôm nay." for each in spellings))


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("PER", ["Baek Hang-sool", "Baek Hang Sool", "Baek Hang-Sool", "HLV Baek Hang-sool"]),
        ("PER", ["Lê Văn Mộc", "Anh Lê Văn Mộc", "Ông Lê Văn Mộc"]),
        ("PER", ["Calisto Renaldo", "C.Renaldo", "C. Renaldo"]),
        ("PER", ["Orla Venn", "Orla M. Venn", "Órla Venn", "Dr. Orla Venn"]),
        ("PER", ["Lê Thị Hoà Mận", "Lê Thị Hòa Mận", "LÊ THỊ HÒA MẬN", "bà Lê Thị Hòa Mận"]),
        ("ORG", ["Gốm Sao Mai", "Công ty Cổ phần Gốm Sao Mai", "CTCP Gốm Sao Mai"]),
        ("ORG", ["Gốm Sao Mai", "Công ty TNHH MTV Gốm Sao Mai", "Tập đoàn Gốm Sao Mai"]),
        ("ORG", ["Harbourline", "Harbourline Inc.", "Harbourline Co., Ltd", "Harbourline PLC"]),
        ("ORG", ["Trường Đại học Sao Mai", "ĐH Sao Mai", "Trường ĐH Sao Mai"]),
        ("LOC", ["huyện Mộc Lan", "Mộc Lan", "H. Mộc Lan"]),
    ],
)
def test_spellings_join(label, spellings):
    assert set(names(label, *spellings).split()) == {"a"}


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("PER", ["Lê Văn Mộc", "Lê Văn Mốc", "Lý Văn Mộc"]),
        ("PER", ["Orla Venn", "Olga Venn", "O. Venn"]),
        ("PER", ["Mận", "Lê Thị Mận"]),
        ("ORG", ["Gốm Sao Mai", "Thép Sao Mai", "Bệnh viện Sao Mai"]),
        ("LOC", ["xã Mộc Lan", "huyện Mộc Lan", "phường Mộc Lan"]),
    ],
)
def test_other_names_stay_apart(label, spellings):
    assert len(set(names(label, *spellings).split())) == len(spellings)


def test_a_name_is_shown_without_what_the_tagger_took_in():
    written = ["HLV Baek Hang-sool", "Lê MộcTheo", "Dr Venn", "Theo Reyk"]
    assert [*map(person_to_show, written)] == ["Baek Hang-sool", "Lê Mộc", "Dr Venn", "Theo Reyk"]


def test_a_given_name_is_somebody_else_in_each_article():
    assert identities("Bà [Mận|PER] bán cá. Bà [Mận|PER] cười.", "Bà [Mận|PER] đi.") == "aa b"


def test_a_name_without_diacritics_joins_the_only_one_that_fits():
    english = "We heard [Khuc Dinh Moc|PER] on the first day of the fair."
    one, other = "Ông [Khúc Đình Mộc|PER] đến.", "Ông [Khúc Đình Mốc|PER] đi."
    assert identities(one, english) == "a a"
    assert identities(one, other, english) == "a b c"


def test_an_acronym_joins_the_name_that_defines_it():
    defined = "The [Coastal Forest Institute|ORG] ([CoFI|ORG]) opened."
    assert identities(defined, "So [CoFI|ORG] grew.") == "aa a"


@pytest.mark.parametrize(
    "other",
    [
        PRINCIPAL,
        "Tiền đạo [Lê Văn Mộc|PER] ghi bàn.",
        "Ông [Lê Văn Mộc|PER], Chủ tịch [UBND tỉnh [Hà Tĩnh|LOC]|ORG], dự lễ.",
    ],
)
def test_namesakes_stay_apart(other):
    assert identities(MINISTER, other) in ("ab cd", "ab c")


def test_posts_at_two_central_bodies_may_be_one_persons():
    post = "Ông [Lê Văn Mộc|PER], Trưởng [Ban {} Trung ương|ORG], dự lễ."
    assert identities(post.format("Tổ chức"), post.format("Nội chính")) == "ab ac"


def test_a_society_is_no_other_employer():
    post = "Ông [Lê Văn Mộc|PER], {}, dự lễ."
    posts = "Giám đốc [Bệnh viện Sao Mai|ORG]", "Chủ tịch [Hội Tim mạch [Việt Nam|LOC]|ORG]"
    assert identities(*map(post.format, posts)) == "ab ac"
    other = "Theo Giám đốc [Phòng khám An Hoà|ORG] [Lê Văn Mộc|PER], số ca cúm tăng nhanh."
    assert identities(post.format(posts[0]), other) == "ab cd"


def test_the_order_of_articles_plays_no_part():
    articles = [MINISTER, MINISTER + " Hết.", PRINCIPAL, "Thứ trưởng [Lê Văn Mộc|PER] đã đến."]
    for order in permutations(articles):
        found = dict(zip(order, identities(*order).split(), strict=True))
        assert found[articles[3]] == found[MINISTER][1] != found[PRINCIPAL][0]


def test_a_reporter_is_not_the_person_of_the_same_name():
    signed = "Trời hôm nay mưa rất to.\n[Lê Văn Mộc|PER]"
    assert identities("Ông [Lê Văn Mộc|PER] đến.", signed, "Nắng lên rồi. " + signed) == "a b b"


def test_a_post_joins_the_news_of_two_languages():
    english = "We heard [Le Van Moc|PER], the chairman of [Gom Sao Mai|ORG], at the fair."
    assert identities("Ông [Lê Văn Mộc|PER], Chủ tịch [Gốm Sao Mai|ORG], đến.", english) == "ab ab"
