"""A small archive with invented people."""

import html
import unicodedata

from nerbeam.queries.search import search

TOKEN = "let-me-in"
MARKUP = "<img src=x onerror=window.hit=1>"
# Tags in an article are not shown, and escaped ones are shown as they read.
ESCAPED = html.escape(MARKUP)
NAMES = {
    "PER": [
        *("Nguyễn Thị Mận", "Mận", "Lê Văn Hùng", "Lê Văn Hưng", "Orla Venn", "Venn"),
        *("Tobias Merrin", "Zita Zither", "Ruth Kiprel", "Orla"),
    ],
    "LOC": ["Hà Nội", "Hanoi", "Huế", "Lisbon", "TP.HCM"],
    "ORG": ["Công ty Gốm Sao Mai", "Gốm Sao Mai", "Harbourline Freight", "Quillon & Sons"],
}


def article(doc_id, day, text, **fields):
    lang = "en" if doc_id.startswith("en") else "vi"
    date = day and f"2026-{day}T09:00:00Z"
    return {"id": doc_id, "date": date, "lang": lang, "text": text, **fields}


FACTORY = (
    "Bà Nguyễn Thị Mận, giám đốc Công ty Gốm Sao Mai, vừa đến Hà Nội để ký hợp đồng xây nhà máy.\n"
    '"Chúng tôi sẽ tuyển thêm hai trăm thợ gốm trong năm nay", bà Mận nói.\n'
    "Nhà máy có vốn 120 tỷ đồng, và sẽ làm ra bát đĩa cho cả thị trường trong nước lẫn xuất khẩu."
)
# Its wording shows that she is the same person.
VISIT = "Nhà máy sẽ tuyển thêm hai trăm thợ gốm. Sáng nay bà Nguyễn Thị Mận thăm Huế."
NIGHTS = [
    [
        article("vi-1", "02-03", FACTORY, title="Nhà máy gốm mới", url="https://example.org/1"),
        article("vi-copy", "02-04", FACTORY, title="Nhà máy gốm mới"),
        article("vi-2", "02-10", "Ông Lê Văn Hùng rời Huế để vào TP.HCM."),
        article("vi-3", "02-11", "Ông Lê Văn Hưng dạy đàn ở Huế."),
        article("en-orla", "02-12", "A girl called Orla won the spelling prize."),
        article("en-1", "02-17", "Rain closed two bridges in Hanoi."),
        article("en-undated", None, "Tobias Merrin sold his shares in Quillon & Sons."),
    ],
    [
        article(
            "vi-4",
            "03-03",
            unicodedata.normalize("NFD", VISIT),
        ),
        article(
            "en-2",
            "03-03",
            "Orla Venn, the former chief executive of Harbourline Freight, flew to Lisbon.",
            title=f"{MARKUP}{ESCAPED} Venn flies",
            lead="A quiet return to Lisbon.",
            url="javascript:window.hit=1",
        ),
        article(f"en-3{MARKUP}", "03-04", f"Orla Venn typed {ESCAPED} and \x1b[2J in Lisbon."),
        article("en-4", "03-05", "Orla Venn met Ruth Kiprel in Hanoi."),
        article("en-secret", "03-05", "Zita Zither hid a xylophone in Lisbon."),
    ],
]


def named(index, name):
    return search(index, name).meant
