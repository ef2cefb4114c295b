import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerbeam.knowledge.facts.posts import find_posts
from nerbeam.knowledge.facts.quotes import find_quotes
from nerbeam.text.normalize import visible
from tests.knowledge.news import tagged

SAID = "We will not sell the ships"
NOI = "Chúng tôi sẽ không bán lò gốm"


def quotes_of(text, **fields):
    document = tagged(text, **fields)
    return [
        (
            getattr(document.document, quote.field)[quote.start_char : quote.end_char],
            None if quote.speaker is None else visible(document.mentions[quote.speaker].text),
        )
        for quote in find_quotes(document, find_posts(document))
    ]


@pytest.mark.parametrize(
    "marks",
    ['" "', "“ ”", "“ “", "” ”", "„ “", "' '", "‘ ’", "'' ''", "`` ''", "« »", "&ldquo; &rdquo;"],
)
def test_any_style_of_marks(marks):
    opening, closing = marks.split()
    text = f"It rained. {opening}We don't sell the owners' ships,{closing} Orla Venn said."
    assert quotes_of(text) == [("We don't sell the owners' ships", "Orla Venn")]


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('"{}," said Harbourline chief executive Orla Venn.', "Orla Venn"),
        ('"{}," Orla Venn, an adviser to Tom Reyk, told Mary Quill.', "Orla Venn"),
        ('Orla Venn, who met Tom Reyk in Lisbon, said: "{}".', "Orla Venn"),
        ('After meeting Tom Reyk, Orla Venn told Mary Quill, "{}".', "Orla Venn"),
        ('According to Orla Venn, "{}".', "Orla Venn"),
        ('"{}," Venn sighed.', "Venn"),
        ('"{}," Harbourline said.', "Harbourline"),
        ('Harbourline lost money. "{}," the company said.', "Harbourline"),
        ('Ms Venn met Tom Reyk. It rained. "{}," she said.', "Venn"),
        ('Tom Reyk sat. Mary Quill stood. "{}," he said.', "Tom Reyk"),
        ('Finance Minister Orla Venn came. Tom Reyk left. "{}," the minister said.', "Orla Venn"),
        ('Orla Venn said that the talks had failed.\n"{}".', "Orla Venn"),
        ('Sen. Orla Venn came. Tom Reyk left. "{}," the senator said.', "Orla Venn"),
        ('Orla Venn came. "{}," the 31-year-old said.', "Orla Venn"),
        ('It is close, said Tom Reyk, a clerk in Lisbon. "{}".', "Tom Reyk"),
        ('It is so, said Tom Reyk. "{}".\nMary Quill agreed.', "Tom Reyk"),
        ('Orla Venn came. "{}," the coalition said.', None),
        ('Vice President Orla Venn came. "{}," the president said.', None),
        ('Orla Venn came. "{}," a spokesman for Venn said.', None),
        ('Orla Venn came. "{}," Venn\'s lawyer said.', None),
        ('Tom Reyk came. A spokesman said that it was late. "{}," he added.', None),
        ('Orla Venn was asked: "{}".', None),
        ('Orla Venn came to Lisbon.\n"{}".', None),
        ('"{}", bà Trần Thị Mận, Tổng giám đốc Gốm Sao Mai, nói.', "Trần Thị Mận"),
        ("“{}”- Thứ trưởng Bộ Công Thương Lê Văn Mộc nhấn mạnh.", "Lê Văn Mộc"),
        ('Gặp bà Mận, ông Lê Văn Mộc, Giám đốc Gốm Sao Mai cho biết: "{}".', "Lê Văn Mộc"),
        ('Ông Lê Văn Mộc đến Huế. Bà Trần Thị Mận đi Lào. "{}", ông nói.', "Lê Văn Mộc"),
        ('Thủ tướng Lê Văn Mộc đến. Bà Mận ra đón. "{}", Thủ tướng nói.', "Lê Văn Mộc"),
        ('Lê Văn Mộc đến Huế. Ảnh: Trần Thị Mận\n"{}", nhà cầm quân này nói.', "Lê Văn Mộc"),
        ('TS.BS Lê Văn Mộc - Giám đốc Bệnh viện Sao Mai cho biết: "{}".', "Lê Văn Mộc"),
        ('"{}", Gốm Sao Mai dẫn lời ông Mộc.', "Mộc"),
        ('"{}".\nĐó là chia sẻ của bà Trần Thị Mận.', "Trần Thị Mận"),
        ("Ông Lê Văn Mộc: '{}'", "Lê Văn Mộc"),
        ('"{}", ông Mộc nói trên trang chủ.', "Mộc"),
        ('"{}". Mộc khẳng định.', "Mộc"),
        ('"{}".\nBà Trần Thị Mận đã nói như vậy ở Huế.', "Trần Thị Mận"),
        ('Khi bà Mận hỏi về lò, ông Lê Văn Mộc cho biết:\n"{}".', "Lê Văn Mộc"),
        ('Thủ tướng Lê Văn Mộc đến. Bà Mận ra. "{}", người đứng đầu Chính phủ nói.', "Lê Văn Mộc"),
        ('"{}", vợ ông Mộc nói.', None),
        ('Phó Thủ tướng Lê Văn Mộc đến. "{}", Thủ tướng nói.', None),
        ('Ông Mộc đến. "{}", đại diện Gốm Sao Mai nói.', None),
        ('Ông Mộc đến. "{}", một người dân kể.', None),
    ],
)
def test_speakers(text, speaker):
    words = SAID if text.isascii() else NOI
    assert quotes_of(text.format(words)) == [(words, speaker)]
    decomposed = unicodedata.normalize("NFD", text.format(words))
    assert quotes_of(decomposed) == [(unicodedata.normalize("NFD", words), speaker)]


@pytest.mark.parametrize(
    "text",
    [
        'Orla Venn said that the deal was "odd".',
        'Orla Venn said she had read "The Long Road to Lisbon Harbour" twice.',
        'Orla Venn wrote a book titled "what the tide left behind".',
        "Orla Venn said the players' union and the owners' club met in the '90s.",
        'Tom Reyk said the 12" record was beside the other 7" one.',
        'Ông Mộc nói đây là "cú hích" cho ngành.',
        'Ông Mộc phát biểu tại hội thảo "Giữ nghề gốm cho thế hệ sau" hôm qua.',
        'Ông Mộc triển khai việc "giữ nghề gốm cho thế hệ sau" từ hôm qua.',
        'Ông Mộc bị khởi tố về tội "Lừa đảo chiếm đoạt tài sản".',
        'Ông Mộc nói lý do bật khóc trong "Người thợ gốm cuối cùng của làng".',
        'Orla Venn said: "This quotation never ends.',
    ],
)
def test_names_and_scare_quotes_are_no_quotations(text):
    assert quotes_of(text) == []


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        (f'Orla Venn heard a man say, "{SAID}."', None),
        (f'Orla Venn received a message: "{SAID}."', None),
        (f'Orla Venn quoted a voter as saying, "{SAID}."', None),
        (f'Orla Venn was quoted as saying, "{SAID}."', "Orla Venn"),
        (f'Orla Venn read the report and said, "{SAID}."', "Orla Venn"),
        (f'Ông Lê Văn Mộc nghe con nói: "{NOI}".', None),
        (f'Ông Lê Văn Mộc kể rằng mẹ ông nói: "{NOI}".', None),
    ],
)
def test_words_that_are_heard_or_repeated_are_another_s(text, speaker):
    assert [who for _, who in quotes_of(text)] == [speaker]


def test_a_quotation_goes_on_after_its_source():
    text = 'Tom Reyk came. "No," said Orla Venn, "not this year." '
    text += '"Why not?" Reyk asked. "Tell me it all."'
    assert quotes_of(text) == [
        ("No", "Orla Venn"),
        ("not this year.", "Orla Venn"),
        ("Why not?", "Reyk"),
        ("Tell me it all.", "Reyk"),
    ]


@pytest.mark.parametrize(
    ("before", "words", "after", "speaker"),
    [
        ('Venn said: "', 'We met Reyk. He left.\n\n"We stayed.\n\n"It was late.', '"', "Venn"),
        ("“", "Chúng tôi đã gặp bà Mận.\nBà ấy về rồi.\nLò vẫn đỏ lửa", "”, ông Mộc nói.", "Mộc"),
        ('"', 'Dự án "Lò xanh" sẽ không dừng lại', '", ông Mộc nói.', "Mộc"),
        ('"', "Reyk told me, 'go home now, Orla.' So I did", '," Venn said.', "Venn"),
        ('Reyk wrote "it is\nover.\nIt rained.\n"', SAID, '," Venn said.', "Venn"),
        ('<p class="lead">&quot;', "We <em>will</em> not sell", ",&quot; Venn said.</p>", "Venn"),
    ],
)
def test_paragraphs_nesting_and_markup(before, words, after, speaker):
    assert quotes_of(before + words + after) == [(words, speaker)]


def test_a_pronoun_passes_over_a_speaker_of_the_other_sex():
    text = f'Ông Lê Văn Mộc gặp bà Trần Thị Mận. "{NOI}", ông Mộc nói. "{NOI}", bà đáp.'
    assert quotes_of(text) == [(NOI, "Mộc"), (NOI, "Trần Thị Mận")]


def test_a_quotation_may_end_with_an_inner_one():
    text = "Venn said that it was late. “They told us, ‘That is our job.’”"
    assert quotes_of(text) == [("They told us, ‘That is our job.’", "Venn")]


def test_each_field_has_its_own_offsets():
    found = quotes_of(f'"{NOI}", ông nói.', title="Ông Mộc: 'Lò gốm vẫn sẽ đỏ lửa'")
    assert found == [("Lò gốm vẫn sẽ đỏ lửa", "Mộc"), (NOI, "Mộc")]


PIECES = [*"\"\"''“”«»,,..:()-?\n", "``", "<b>", "&quot;", "\u200b", "e\u0301", SAID, NOI]
PIECES += "Venn Mộc Harbourline Lisbon said nói he ông the a of and president Thủ tướng".split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *" " * 20]), max_size=40), st.sampled_from(["en", "vi"]))
def test_quotations_never_overlap_and_posts_point_to_people(pieces, lang):
    text = "".join(piece if len(piece) == 1 else f" {piece} " for piece in pieces)
    document = tagged(text, lang=lang)
    posts = find_posts(document)
    assert all(document.mentions[post.person].label == "PER" for post in posts)
    assert all(post.title in text for post in posts)
    done = 0
    for quote in find_quotes(document, posts):
        assert done <= quote.start_char < quote.end_char <= len(text)
        assert quote.speaker is None or document.mentions[quote.speaker].label in ("PER", "ORG")
        done = quote.end_char
