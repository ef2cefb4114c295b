"""All the people and events here are invented."""

from datetime import UTC, date, datetime

import pytest

from nerbeam.knowledge.base import open_bases
from nerbeam.knowledge.corrections import Corrections
from nerbeam.knowledge.resolve import Knowledge, resolve_document
from tests.knowledge.news import tagged

WEDNESDAY = datetime(2026, 4, 8, 9, tzinfo=UTC)
STATED = {
    "Police arrested Orla Venn and Tom Reyk in Lisbon.": "arrested Orla Venn, arrested Tom Reyk",
    "Orla Venn was charged with defrauding Tom Reyk.": "charged Orla Venn",
    "Tom Reyk was sentenced to five years for robbing Mary Quill.": "sentenced Tom Reyk",
    "A jury acquitted Tom Reyk of fraud.": "acquitted Tom Reyk",
    "Regulators fined Tidewater Bank $2 million.": "fined Tidewater Bank",
    "Mary Quill died on Sunday, aged 88.": "died Mary Quill",
    "Harbourline has appointed Orla Venn as chief executive.": "appointed Orla Venn",
    "Harbourline chairman Tom Reyk resigned.": "left Tom Reyk",
    "Orla Venn met Tom Reyk in Lisbon.": "met Orla Venn",
    "Harbourline has acquired Tidewater Bank.": "acquired Harbourline",
    "Harbourline signed an agreement with Tidewater Bank.": "signed Harbourline",
    "Công an đã khởi tố Lê Văn Mộc và Trần Thị Mận.": "charged Lê Văn Mộc, charged Trần Thị Mận",
    "Ông Lê Văn Mộc, giám đốc Gốm Sao Mai, bị bắt vì lừa bà Trần Thị Mận.": "arrested Lê Văn Mộc",
    "Tòa tuyên phạt bị cáo Lê Văn Mộc 7 năm tù.": "sentenced Lê Văn Mộc",
    "Gốm Sao Mai bị phạt 200 triệu đồng.": "fined Gốm Sao Mai",
    "Ông Lê Văn Mộc qua đời ở tuổi 90.": "died Lê Văn Mộc",
    "Bà Trần Thị Mận được bổ nhiệm làm Giám đốc Bệnh viện Sao Mai.": "appointed Trần Thị Mận",
    "Xét xử Lê Văn Mộc, Trần Thị Mận là bị hại.": "charged Lê Văn Mộc",
    "Bà Trần Thị Mận, cựu thư ký ông Lê Văn Mộc bị bắt.": "arrested Trần Thị Mận",
    "Công an bắt 2 người, gồm Lê Văn Mộc và bà Mận.": "arrested Lê Văn Mộc, arrested Mận",
    "Tòa tuyên phạt Mộc 7 năm tù về tội lừa đảo, Mận 5 năm tù.": "sentenced Mộc, sentenced Mận",
    "Tòa tuyên phạt Mộc 7 năm tù, bà Mận được bồi thường.": "sentenced Mộc",
    "Lê Văn Mộc bị buộc tội giết hại cả gia đình.": "charged Lê Văn Mộc",
    "Bị tuyên phạt 13 năm tù, ông Lê Văn Mộc xin giảm nhẹ.": "sentenced Lê Văn Mộc",
    "Công an bắt tạm giam và khám xét chỗ ở Lê Văn Mộc.": "arrested Lê Văn Mộc",
    "Lê Văn Mộc, 19 tuổi bị bắt.": "arrested Lê Văn Mộc",
    "Ông Lê Văn Mộc bị khởi tố: công ty sẽ ra sao?": "charged Lê Văn Mộc",
    "Action movie star Tom Reyk has died aged 86": "died Tom Reyk",
    "Prosecutors filed charges against Tom Reyk.": "charged Tom Reyk",
    "Lê Văn Mộc bị tạm giữ hình sự.": "arrested Lê Văn Mộc",
    "Tom Reyk arrested in Lisbon": "arrested Tom Reyk",
    "Tom Reyk said he was arrested in 2019.": "arrested Tom Reyk",
    "Ông Lê Văn Mộc và phu nhân hội kiến bà Trần Thị Mận.": "met Lê Văn Mộc",
    "Ông Lê Văn Mộc tiếp bà Trần Thị Mận tại Huế.": "met Lê Văn Mộc",
}
NOT_STATED = [
    "Orla Venn could be arrested next week.",
    "Police denied that Orla Venn was arrested.",
    "Protesters demanded that Tom Reyk be arrested.",
    "A man was arrested for attacking Orla Venn.",
    "Orla Venn's driver was arrested.",
    "Was Tom Reyk arrested?",
    "An employee of Harbourline was charged with theft.",
    "Harbourline plans to acquire Tidewater Bank.",
    "Viện kiểm sát đề nghị tuyên phạt Lê Văn Mộc 7 năm tù.",
    "Ông Lê Văn Mộc không bị bắt.",
    "Bắt nghi phạm cướp tiệm vàng của bà Trần Thị Mận.",
    "Con trai ông Lê Văn Mộc bị bắt.",
    "Giám đốc Gốm Sao Mai bị khởi tố.",
    "Ông Lê Văn Mộc sẽ được bổ nhiệm làm giám đốc.",
    # The subject does it, or it is done to a thing.
    "Lê Văn Mộc bị nghi giết hại bạn gái.",
    "Ông Lê Văn Mộc bị tố bắt giữ người trái pháp luật.",
    "Ông Lê Văn Mộc được phân công xét xử vụ án.",
    "Lê Văn Mộc bị tạm giữ bằng lái xe.",
    "Lê Văn Mộc đã bắt bé Trần Thị Mận.",
    "Trần Thị Mận bị bắt giữ làm con tin.",
    "Lê Văn Mộc chém nhiều nhát khiến anh tử vong.",
    "He charged Harbourline with grandstanding.",
    "Harbourline is banned by three schools.",
    "Tom Reyk charged into the box and scored.",
    "Tom Reyk was charged $500 for the ticket.",
    "Tom Reyk fired 200 workers",
    # It befalls somebody else.
    "Bà Trần Thị Mận, nhân chứng trong vụ Lê Văn Mộc, bị bắt hôm qua.",
    "Phu nhân cựu tổng thống Lê Văn Mộc bị truy tố.",
    "Trợ lý Bộ trưởng Lê Văn Mộc bị bắt.",
    "Người kế nhiệm ông Lê Văn Mộc từ chức.",
    "Ông Lê Văn Mộc chỉ đạo làm rõ vụ học sinh tử vong.",
    "Tom Reyk hit a cyclist and she died.",
    "Orla Venn visited her son after he was arrested.",
    # It was only tried, sought, claimed or played.
    "Ông Lê Văn Mộc bị ám sát hụt.",
    "Senators pushed for Tom Reyk's resignation.",
    "A post claimed that Orla Venn had died.",
    "Trong phim, Lê Văn Mộc bị bắt.",
]


def resolved(text):
    document = tagged(text, published=WEDNESDAY)
    return document.mentions, resolve_document(document, Knowledge(open_bases(), Corrections()))


@pytest.mark.parametrize("text", [*STATED, *NOT_STATED])
def test_what_happened_to_whom(text):
    names, found = resolved(text)
    stated = ", ".join(f"{each.type} {names[each.subject].text}" for each in found.events)
    assert stated == STATED.get(text, "")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Ngày 7-4, công an bắt tạm giam Lê Văn Mộc.", date(2026, 4, 7)),
        ("Orla Venn was arrested on Monday.", date(2026, 4, 6)),
        ("Orla Venn was arrested.", None),
    ],
)
def test_the_day_is_counted_from_the_articles(text, day):
    assert [each.happened for each in resolved(text)[1].events] == [day]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Tom Reyk, the chairman of Harbourline, resigned on Monday.", "former"),
        ("Ông Lê Văn Mộc, Chủ tịch UBND tỉnh Hoà Lạc, bị cách chức.", "former"),
        ("Chủ tịch Gốm Sao Mai Lê Văn Mộc vừa bị miễn nhiệm.", "former"),
        (
            "Tom Reyk, formerly director of Harbourline, is now chairman of Tidewater Bank.",
            "former current",
        ),
        (
            "Ông Lê Văn Mộc từng là Chủ tịch Gốm Sao Mai, hiện là Thứ trưởng Bộ Công Thương.",
            "former current",
        ),
        ("Tom Reyk is no longer chief executive of Harbourline.", "former"),
        (
            "We saw Orla Venn and Tom Reyk, the latter of whom was Harbourline's president.",
            "former",
        ),
        ("Ông Lê Văn Mộc được Thủ tướng bổ nhiệm.", ""),
        ("Thủ tướng tương lai Lào Lê Văn Mộc đã đến.", ""),
    ],
)
def test_a_post_that_has_ended(text, statuses):
    assert " ".join(each.status for each in resolved(text)[1].posts) == statuses


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        (
            'Tom Reyk never said "the yard will close by Christmas", his lawyer Mary Quill said.',
            None,
        ),
        ('Bà Trần Thị Mận chưa bao giờ nói "trường sẽ đóng cửa trong năm nay".', None),
        ('Tom Reyk denied saying "the tunnel will never be finished".', None),
        (
            "“Our new terminal will double the number of ships.” - Commissioner Orla Venn",
            "Orla Venn",
        ),
        ("And from Chairman Tom Reyk:\n\n“The port has never been in better shape.”", "Tom Reyk"),
        (
            'Orla Venn, a councillor, said she was alarmed. "They shut the only library we had."',
            "Orla Venn",
        ),
        ('"Chúng tôi sẽ không bán lò gốm này", hãng tin GSM dẫn lời ông nói.', None),
        ('"Chúng tôi sẽ không bán lò gốm này", ông chủ của GSM, Gốm Sao Mai và X nói.', None),
        ('Orla Venn wrote the book. "I never saw the ships again," she told Venn.', None),
        ('"Then we sell the van tomorrow," sighed Tom Reyk.', "Tom Reyk"),
        ('"We will not sell the ships," Orla Venn told Tom Reyk.', "Orla Venn"),
    ],
)
def test_who_said_it(text, speaker):
    names, found = resolved(text)
    assert [
        (each.speaker is not None and names[each.speaker].text) or None for each in found.quotes
    ] == [speaker]


def test_a_headline_gives_words_that_are_not_quoted():
    document = tagged("Trời mưa.", title="Ông Lê Văn Mộc: Chúng tôi sẽ không bán lò gốm")
    (quote,) = resolve_document(document, Knowledge(open_bases(), Corrections())).quotes
    assert (quote.speaker, quote.is_quoted) == (0, False)


@pytest.mark.parametrize(
    "text",
    [
        "Sau bài viết 'Lò gốm ở Huế xả khói suốt ngày đêm', ông Lê Văn Mộc đề nghị kiểm tra.",
        "Ông Lê Văn Mộc đáp trả thủ tướng sau bình luận 'gốm của họ rất dễ vỡ'",
    ],
)
def test_a_title_or_anothers_remark_is_not_their_speech(text):
    assert not [each for each in resolved(text)[1].quotes if each.speaker is not None]


def test_in_a_list_a_title_is_not_that_of_the_person_before_it():
    names, found = resolved(
        "Có Bộ trưởng Trần Thị Mận, Thứ trưởng Bộ Công Thương - Đại tá Lê Văn Mộc."
    )
    held = [(names[each.person].text, each.title) for each in found.posts]
    assert held == [("Trần Thị Mận", "Bộ trưởng"), ("Lê Văn Mộc", "Thứ trưởng")]
