import unicodedata
from collections import Counter

import pytest

from nerbeam.knowledge.facts.posts import find_posts
from nerbeam.knowledge.languages import LANGUAGES, read_lists
from nerbeam.text.normalize import name_key, visible
from tests.knowledge.news import tagged

# Each sentence, and then its posts as `person | title | organisation`, with `| former` if it is.
STATED = """
Harbourline chief executive Orla Venn resigned.
    Orla Venn | chief executive | Harbourline
Orla Venn, 52, Harbourline's vice-president, spoke.
    Orla Venn | vice-president | Harbourline
Orla Venn, head of research at Tidewater Bank, spoke.
    Orla Venn | head of research | Tidewater Bank
Orla Venn, founder and managing director of Harbourline, spoke.
    Orla Venn | founder | Harbourline
    Orla Venn | managing director | Harbourline
Harbourline has named Orla Venn as its chairwoman.
    Orla Venn | chairwoman | Harbourline
Orla Venn was appointed treasurer of Tidewater Bank on Monday.
    Orla Venn | treasurer | Tidewater Bank
Orla Venn was treasurer of Tidewater Bank.
    Orla Venn | treasurer | Tidewater Bank | former
Ex-Harbourline boss Tom Reyk met former Portuguese president Mary Quill.
    Tom Reyk | boss | Harbourline | former
    Mary Quill | Portuguese president | | former
The mayor of Lisbon, Dr. Mary Quill, opened it.
    Mary Quill | mayor | Lisbon
Sen. Tom Reyk, D-Ohio, chairman of Harbourline, objected.
    Tom Reyk | Sen. |
    Tom Reyk | chairman | Harbourline
Senators Tom Reyk and Mary Quill voted.
    Tom Reyk | Senators |
    Mary Quill | Senators |
President Mary Quill of Portugal left.
    Mary Quill | President | Portugal
Harbourline will appeal, said Tom Reyk, a spokesman for the company.
    Tom Reyk | spokesman | Harbourline
Tom Reyk, a rigger at Harbourline, fell.
    Tom Reyk | rigger | Harbourline
It is odd, said Tom Reyk of Tidewater Bank.
    Tom Reyk | | Tidewater Bank
Coast Guard Capt. Tom Reyk agreed.
    Tom Reyk | Capt. | Coast Guard Capt
Tom Reyk, ambassador to Portugal, agreed.
    Tom Reyk | ambassador |
Harbourline sued President Mary Quill.
    Mary Quill | President |
Tom Reyk, a spokesman for Harbourline chairman Mary Quill, agreed.
    Tom Reyk | spokesman |
    Mary Quill | chairman | Harbourline
Former Lisbon Portuguese Sen. Tom Reyk met Harbourline Rep. Mary Quill.
    Tom Reyk | Sen. | Lisbon | former
    Mary Quill | Rep. |
Harbourline Chairman Rep. Tom Reyk agreed.
    Tom Reyk | Chairman | Harbourline
    Tom Reyk | Rep. |
White House aide Tom Reyk met White House correspondent Mary Quill.
    Tom Reyk | aide | White House
Orla Venn replaces Tom Reyk as chief executive of Harbourline.
    Orla Venn | chief executive | Harbourline
Orla Venn joined Harbourline in 2019 as finance director.
    Orla Venn | finance director | Harbourline
Harbourline appointed former Tidewater Bank executive Orla Venn as its new chairwoman.
    Orla Venn | executive | Tidewater Bank | former
    Orla Venn | chairwoman | Harbourline
Harbourline CEO Orla Venn and CFO Tom Reyk resigned.
    Orla Venn | CEO | Harbourline
    Tom Reyk | CFO | Harbourline
Harbourline CEO Orla Venn and President Tom Reyk met.
    Orla Venn | CEO | Harbourline
    Tom Reyk | President |
Orla Venn, head of Harbourline from 2010 to 2019, agreed.
    Orla Venn | head | Harbourline | former
Dr Orla Venn, from the Tidewater Bank, led the study.
    Orla Venn | | Tidewater Bank
Orla Venn, Minister for Health, agreed.
    Orla Venn | Minister for Health |
Harbourline lost money. Its chief executive, Orla Venn, resigned.
    Orla Venn | chief executive | Harbourline
Harbourline bought Tidewater Bank. Its chief executive, Orla Venn, resigned.
    Orla Venn | chief executive |
Thủ tướng Lê Văn Mộc, Chủ tịch Lào cùng dự.
    Lê Văn Mộc | Thủ tướng |
Ông Lê Văn Mộc được bầu làm Chủ tịch UBND tỉnh Hoà Lạc.
    Lê Văn Mộc | Chủ tịch | UBND tỉnh Hoà Lạc
Chủ tịch Gốm Sao Mai (GSM) Lê Văn Mộc đến Huế.
    Lê Văn Mộc | Chủ tịch | Gốm Sao Mai
Gốm Sao Mai, công ty do ông Lê Văn Mộc làm giám đốc, đã giải thể.
    Lê Văn Mộc | giám đốc | Gốm Sao Mai
Gốm Sao Mai vừa bổ nhiệm ông Lê Văn Mộc làm Tổng giám đốc.
    Lê Văn Mộc | Tổng giám đốc | Gốm Sao Mai
Ban Nội chính bầu ông Lê Văn Mộc làm Thủ tướng.
    Lê Văn Mộc | Thủ tướng |
Bổ nhiệm chức vụ Phó giám đốc Bệnh viện Sao Mai cho bà Trần Thị Mận.
    Trần Thị Mận | Phó giám đốc | Bệnh viện Sao Mai
Miễn nhiệm chức vụ Chủ tịch UBND tỉnh Hoà Lạc đối với ông Lê Văn Mộc.
    Lê Văn Mộc | Chủ tịch | UBND tỉnh Hoà Lạc | former
Bà Trần Thị Mận thay ông Lê Văn Mộc làm Giám đốc Gốm Sao Mai.
    Trần Thị Mận | Giám đốc | Gốm Sao Mai
Ông Lê Văn Mộc Giám đốc Gốm Sao Mai cho biết điều đó.
    Lê Văn Mộc | Giám đốc | Gốm Sao Mai
Thừa ủy quyền của Bộ trưởng Bộ Công Thương, ông Lê Văn Mộc, Thứ trưởng, đến Huế.
    Lê Văn Mộc | Thứ trưởng |
Bà Trần Thị Mận, Tổng giám đốc Gốm Sao Mai, cho biết như vậy.
    Trần Thị Mận | Tổng giám đốc | Gốm Sao Mai
Bộ trưởng Y tế Lê Văn Mộc đến Huế.
    Lê Văn Mộc | Bộ trưởng Y tế |
Nguyên Thứ trưởng Bộ Công Thương Lê Văn Mộc qua đời.
    Lê Văn Mộc | Thứ trưởng | Bộ Công Thương | former
Ông Lê Văn Mộc (cựu phó chủ tịch UBND tỉnh Hoà Lạc) hầu tòa.
    Lê Văn Mộc | phó chủ tịch | UBND tỉnh Hoà Lạc | former
Ông Lê Văn Mộc - Chủ tịch kiêm Giám đốc điều hành Gốm Sao Mai - từ chối.
    Lê Văn Mộc | Chủ tịch | Gốm Sao Mai
    Lê Văn Mộc | Giám đốc điều hành | Gốm Sao Mai
Phó Thủ tướng, Bộ trưởng Ngoại giao Lào Lê Văn Mộc đến Huế.
    Lê Văn Mộc | Phó Thủ tướng |
    Lê Văn Mộc | Bộ trưởng Ngoại giao | Lào
Trả lời Thủ tướng, Bộ trưởng Lê Văn Mộc nhận lỗi.
    Lê Văn Mộc | Bộ trưởng |
Thủ tướng Trần Thị Mận, Chủ tịch nước Lê Văn Mộc cùng dự.
    Trần Thị Mận | Thủ tướng |
    Lê Văn Mộc | Chủ tịch nước |
Bộ bổ nhiệm bà Trần Thị Mận giữ chức Trưởng Ban Nội chính.
    Trần Thị Mận | Trưởng Ban | Ban Nội chính
Giám đốc Gốm Sao Mai, bà Trần Thị Mận cho biết như vậy.
    Trần Thị Mận | Giám đốc | Gốm Sao Mai
Theo bác sĩ Lê Văn Mộc (Bệnh viện Sao Mai), bệnh không lây.
    Lê Văn Mộc | bác sĩ | Bệnh viện Sao Mai
Ông Lê Văn Mộc từng là Uỷ viên Ban Nội chính.
    Lê Văn Mộc | Uỷ viên | Ban Nội chính | former
Chính quyền Tổng thống Lê Văn Mộc phản đối.
    Lê Văn Mộc | Tổng thống |
Trao đổi với phóng viên Gốm Sao Mai, ông Lê Văn Mộc, Thứ trưởng, nói vậy.
    Lê Văn Mộc | Thứ trưởng |
""".strip()

NOT_STATED = """
Orla Venn met Harbourline executives in Lisbon.
Orla Venn sued Tidewater Bank.
Orla Venn wrote to the chairman of Harbourline.
Orla Venn, a critic of Harbourline, spoke.
Orla Venn, a customer of Tidewater Bank, complained.
Orla Venn, the president's wife, smiled.
Orla Venn is not the chairman of Harbourline.
Orla Venn will be chairman of Harbourline.
Lisbon lawyer Tom Reyk appealed.
Tom Reyk of Lisbon won.
They heard Tom Reyk at Tidewater Bank on Monday.
Two are running for president - Tom Reyk, Mary Quill.
These are the judges Mr Reyk chose.
Bà Trần Thị Mận sẽ thay ông Lê Văn Mộc làm Giám đốc Gốm Sao Mai.
Thủ tướng tiếp ông Lê Văn Mộc.
Thủ tướng Lào khen Lê Văn Mộc.
Giám đốc Gốm Sao Mai tố Lê Văn Mộc.
Ông Lê Văn Mộc làm việc với Bộ Công Thương.
Ông Lê Văn Mộc gửi thư cho Giám đốc Gốm Sao Mai.
Bà Trần Thị Mận, vợ Chủ tịch Gốm Sao Mai, vắng mặt.
Ứng viên tổng thống Lê Văn Mộc đến Huế.
Ông Lê Văn Mộc không phải là Giám đốc Gốm Sao Mai.
Bác sĩ Lê Văn Mộc ở Huế.
""".strip().splitlines()


def stated():
    cases = {}
    for line in STATED.splitlines():
        if line.startswith(" "):
            cases[next(reversed(cases))].append(tuple(part.strip() for part in line.split("|")))
        else:
            cases[line] = []
    return cases.items()


def posts_of(text, **fields):
    document = tagged(text, **fields)
    names = [visible(mention.text) for mention in document.mentions]
    return [
        (
            names[post.person],
            visible(post.title),
            "" if post.organisation is None else names[post.organisation],
            *(["former"] if post.status == "former" else []),
        )
        for post in find_posts(document)
    ]


@pytest.mark.parametrize(("sentence", "posts"), stated())
def test_posts_are_found_in_any_unicode_form(sentence, posts):
    assert posts_of(sentence) == posts
    assert posts_of(unicodedata.normalize("NFD", sentence)) == posts


@pytest.mark.parametrize("sentence", NOT_STATED)
def test_other_ties_are_no_posts(sentence):
    assert posts_of(sentence) == []


def test_a_post_has_its_place_and_its_title_as_written():
    text = "<p>Trời mưa.</p><p>Ông <b>Lê Văn Mộc</b>, Phó&nbsp;giám đốc <a href='x'>Gốm Sao Mai</a>"
    found = find_posts(tagged(text, title="Thủ tướng Trần Thị Mận đến Huế"))
    assert [(post.field, post.sentence_index, post.title) for post in found] == [
        ("title", 0, "Thủ tướng"),
        ("text", 1, "Phó&nbsp;giám đốc"),
    ]


def test_a_language_without_word_lists_has_no_posts():
    assert posts_of("President Mary Quill left.", lang="zh") == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_listed_phrase_has_one_kind(lang):
    lists = read_lists(lang, "phrases")["kinds"]
    counts = Counter(name_key(entry) for listed in lists.values() for entry in listed.split())
    assert [entry for entry, count in counts.items() if count > 1] == []
