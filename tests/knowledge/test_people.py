"""Who is who, on invented events. Each expected string has a letter for each name, by article."""

import pytest

from tests.knowledge.marked import identities, resolved

OFFICIAL = "Ông [Nguyễn Văn Hùng|PER], Giám đốc [Sở Xây dựng Sao Mai|ORG], dự lễ khánh thành cầu."


def test_a_name_alone_carries_no_accusation():
    assert identities(OFFICIAL, "Công an đã bắt [Nguyễn Văn Hùng|PER] vì trộm xe máy.") == "ab c"
    accused = "Ông [Nguyễn Văn Hùng|PER], Giám đốc [Sở Xây dựng Sao Mai|ORG], bị bắt."
    assert identities(OFFICIAL, accused) == "ab ab"


def test_a_common_name_needs_evidence_and_a_rare_one_less():
    silent = "Hôm qua ông [{}|PER] đi câu cá."
    assert identities(OFFICIAL, silent.format("Nguyễn Văn Hùng")) == "ab c"
    rare = "Khuất Duy Mộc Thiêm"
    assert identities(OFFICIAL.replace("Nguyễn Văn Hùng", rare), silent.format(rare)) == "ab a"


@pytest.mark.parametrize(
    ("articles", "expected"),
    [
        (
            [
                f"[{name} Hartnoll|PER], chief executive of [Pennant Rail|ORG], spoke."
                for name in ("William", "Bill")
            ],
            "ab ab",
        ),
        (
            [
                f"[Marta {name}Quiroga|PER], the finance director of [Solano Foods|ORG], spoke."
                for name in ("Elena ", "")
            ],
            "ab ab",
        ),
        (
            [
                "[Thomas Wexford Jr.|PER] took over from [Thomas Wexford Sr.|PER] "
                "and [Thomas Wexford III|PER] left."
            ],
            "abc",
        ),
        (
            [
                "[Sarah Lind|PER] and her husband [Erik Lind|PER] run it. "
                "Mrs [Lind|PER] spoke. Mr [Lind|PER] did not."
            ],
            "abab",
        ),
        (["[Nguyễn Văn Tâm|PER] (tức [Tâm sẹo|PER]) khai tại tòa."], "aa"),
        (["[James B. Corvin|PER] left. Then [Corvin|PER] spoke."], "aa"),
    ],
)
def test_one_person_has_one_row_and_relatives_have_theirs(articles, expected):
    assert identities(*articles) == expected


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("[James Brown|PER], 23, a plumber from [Leeds|LOC], won the raffle.", "Q5950"),
        ("[David Cameron|PER], 19, a student from [Hull|LOC], won the raffle.", "Q192"),
        ("[Barack Obama Sr.|PER] is in the photograph.", "Q76"),
        ("The plant in [Dublin|LOC], [Ohio|LOC] will close.", "Q1761"),
        ("A school in [Vienna|LOC], [Va.|LOC] won the prize.", "Q1741"),
        ("Fires spread across [Washington|LOC] and [Oregon|LOC], up to [Spokane|LOC].", "Q61"),
    ],
)
def test_a_famous_namesake_is_not_linked(text, wrong):
    item = resolved(text)[1].meanings[0].item
    assert not item or item.kb_id != wrong


def test_a_baker_is_not_the_prime_minister():
    text = "Chị [Phạm Minh Chính|PER], chủ một tiệm bánh ở [Cần Thơ|LOC], cho biết giá bột đã tăng."
    assert resolved(text)[1].meanings[0].item is None


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (
            "[Abby Thorn|PER] and [Colby Marsh|PER] | Staff Writers\n\nThe bill passed on Tuesday.",
            "byline byline",
        ),
        (
            "[Nadia Ferris|PER] - March 9, 2026\n\nThe port handled fewer ships last month.",
            "byline",
        ),
        (
            "By [Nora Quill|PER]\n[OSLO|LOC] ([Reuters|ORG]) - The tax on salmon rose.",
            "byline body source",
        ),
    ],
)
def test_bylines_and_datelines(text, roles):
    assert " ".join(each.role for each in resolved(text)[1].meanings) == roles


def test_a_firms_name_is_made_whole():
    _, found = resolved("[Công ty TNHH Minh|ORG] Phát ký hợp đồng.")
    assert found.meanings[0].spelling == "Công ty TNHH Minh Phát"


def test_an_official_on_trial_is_not_the_famous_one_of_that_name():
    text = "Cựu phó chủ tịch [UBND huyện Mộc Lan|ORG] [Nguyễn Thị Hồng|PER] ra tòa."
    assert resolved(text)[1].meanings[1].item is None


@pytest.mark.parametrize("text", ["Ông [Lê Văn|PER] Hùng dự lễ.", "Ông [Lê Văn Hùng dự|PER] lễ."])
def test_a_persons_name_ends_where_it_should(text):
    assert resolved(text)[1].meanings[0].spelling == "Lê Văn Hùng"
