import pytest

from nerbeam.knowledge.references import resolve_references
from nerbeam.text.records import Document, Mention
from tests.helpers import gold_document


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Ông [An|PER] nói. Ông [Nguyễn Văn An|PER] cười.", {"An": "Nguyễn Văn An"}),
        ("[Nguyễn Văn An|PER], [Lê An|PER] và ông [An|PER]", {}),
        ("[Lê Văn An|PER], [Văn An|PER], [An|PER]", {"Văn An": "Lê Văn An", "An": "Lê Văn An"}),
        ("[Lê Văn Hùng|PER] và anh [Hưng|PER]", {}),
        ("Ông [Tiết|PER] nói. Ông [Tiết Cận Mộc|PER] cười.", {"Tiết": "Tiết Cận Mộc"}),
        ("[Mai Văn Phấn|PER] gặp chị [Mai|PER]", {}),
        ("Ông [Lê Văn An|PER] và bà [An|PER]", {}),
        ("[Orla Venn|PER] left, [Ms Venn|PER] said.", {"Ms Venn": "Orla Venn"}),
        ("[Tom Venn|PER] left, as did Mr [Venn|PER] and Mrs [Venn|PER].", {"Venn": "Tom Venn"}),
        ("[Tom Venn|PER] left, as did Mrs [Venn|PER].", {}),
        ("[Orla Venn|PER] of [Venn|ORG]", {}),
        ("the [Bank of Sao Mai|ORG] ([BSM|ORG])", {"BSM": "Bank of Sao Mai"}),
        ("[BSM|ORG] ([Bank of Sao Mai|ORG])", {"BSM": "Bank of Sao Mai"}),
        ("[Harbour Freight|ORG] ([USA|ORG])", {}),
        ("[Công ty Sao Mai|ORG] ([TP.HCM|LOC])", {}),
        ("[Tổ chức Y tế Thế giới|ORG] ([WHO|ORG])", {"WHO": "Tổ chức Y tế Thế giới"}),
        ("[Air Bay|ORG] ([AB|ORG]) and [Ash Bank|ORG] ([AB|ORG])", {}),
    ],
)
def test_references(marked, expected):
    gold = gold_document(marked)
    text = gold["text"]
    mentions = [
        Mention(
            field="text",
            sentence_index=0,
            start_char=start,
            end_char=end,
            text=text[start:end],
            label=label,
            score=1,
        )
        for start, end, label in map(dict.values, gold["entities"])
    ]
    document = Document(text=text, lang="en" if text.isascii() else "vi")
    resolved = resolve_references(document, mentions)
    assert {
        each.text: resolved[each.refers_to].text for each in resolved if each.refers_to is not None
    } == expected
