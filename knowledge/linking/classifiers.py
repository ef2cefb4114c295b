"""Words that say what kind of thing a name is, such as `tỉnh`, `CLB` and `Inc`."""

from collections.abc import Iterator
from typing import NamedTuple

from ..base.item import VIETNAM, Item
from ..names import folded, split_address


class Classifier(NamedTuple):
    label: str
    kinds: frozenset[str]
    """Empty for any kind. `team` stands for a team of any sport."""
    bonus: float

    def fits(self, item: Item) -> bool:
        if item.label != self.label:
            return False
        if not self.kinds or not item.kind:
            return not self.kinds or item.is_users or self.label == "ORG"
        if item.kind == "province" and item.country == VIETNAM:
            return "province" in self.kinds  # `TP Thanh Hóa` is a city in the province
        return item.kind.rpartition(" ")[2] in self.kinds or item.is_users


def _table(*rows: tuple[str, str, float, str]) -> dict[str, Classifier]:
    return {
        folded(word): Classifier(label, frozenset(kinds.split()), bonus)
        for label, kinds, bonus, words in rows
        for word in words.split(",")
    }


BEFORE = _table(
    ("LOC", "province region", 2, "tỉnh, province of"),
    ("LOC", "region", 2, "bang, tiểu bang, hạt, khu tự trị, state of"),
    ("LOC", "city village", 1.5, "thành phố, thành phố cảng, cố đô, city of"),
    ("LOC", "city province region", 1.5, "thủ đô, thủ phủ, thành"),
    ("LOC", "district city region", 1, "huyện, quận, thị xã, huyện đảo, Q, H"),
    ("LOC", "ward village", 1.5, "xã, phường, xã đảo, P"),
    ("LOC", "ward village city", 1, "thị trấn"),
    ("LOC", "village", 1, "làng"),
    ("LOC", "country", 0, "nước, vương quốc, cộng hòa, ch, chdcnd, chlb, liên bang, quốc đảo"),
    ("LOC", "island region country district city", 1, "đảo, quần đảo, bán đảo, đặc khu"),
    ("LOC", "water", 1.5, "sông, hồ, vịnh, eo biển, kênh đào"),
    ("LOC", "land", 1.5, "núi, dãy, đỉnh, núi lửa, sa mạc"),
    ("LOC", "site", 1.5, "sân, sân vận động, svđ, cung điện, điện, tháp, bảo tàng"),
    ("LOC", "", 0, "vùng, khu vực, xứ, biển, vùng biển, lãnh thổ"),
    ("ORG", "team", 3, "CLB, CLB bóng đá, đội, đội bóng, FC"),
    (
        "ORG",
        "company outlet",
        1,
        "công ty, công ty cổ phần, công ty TNHH, tổng công ty, tập đoàn, công ty cổ phần tập đoàn,"
        "hãng, hãng xe, hãng hàng không, hãng dược, ngân hàng, ngân hàng TMCP, nhà mạng",
    ),
    ("ORG", "outlet", 2.5, "báo, báo điện tử, tờ, tạp chí, hãng tin, hãng thông tấn, đài, kênh"),
    ("ORG", "", 0, "tổ chức, khối, nhóm, lực lượng, phong trào, trường, đảng, sàn"),
    ("PER", "", 0, "tổng thống, thủ tướng, President"),
)
AFTER = _table(
    ("LOC", "province region", 2, "province"),
    ("LOC", "region", 2, "state, prefecture, oblast, region"),
    ("LOC", "district city region", 1, "district"),
    ("LOC", "ward", 2.5, "commune, ward"),
    ("LOC", "city", 1, "city"),
    ("LOC", "water", 1, "river"),
    ("LOC", "island region district city", 1, "island, islands"),
    ("ORG", "team", 3, "FC"),
    (
        "ORG",
        "company outlet",
        1.5,
        "Inc, Corp, Corporation, Co, Ltd, Limited, plc, LLC, AG, SA, NV, JSC, Group, Holdings",
    ),
)
# How Vietnamese news renders foreign names that the sources have only in English.
_ENGLISH = {
    folded(word): patterns.split(",")
    for word, patterns in {
        "hạt": "{} County,County {}",
        "quận": "{} County",
        "sông": "{} River,River {}",
        "hồ": "Lake {}",
        "núi": "Mount {}",
        "đảo": "{} Island",
        "quần đảo": "{} Islands",
        "vịnh": "{} Bay,Gulf of {}",
        "biển": "{} Sea",
        "eo biển": "Strait of {},{} Strait",
        "sân bay": "{} Airport,{} International Airport",
        "sân": "{} Stadium",
        "sân vận động": "{} Stadium",
        "cung điện": "{} Palace",
        "đại học": "University of {},{} University",
        "trường đại học": "University of {},{} University",
        "bắc": "North {},Northern {}",
        "nam": "South {},Southern {}",
        "đông": "East {},Eastern {}",
        "tây": "West {},Western {}",
        "trung": "Central {}",
    }.items()
}
_LONGEST = max(len(words.split()) for words in BEFORE)
_FIRST_WORDS = frozenset(words.partition(" ")[0] for words in BEFORE)


def translations(name: str) -> Iterator[str]:
    """`University of Oxford` and `Oxford University` for `Đại học Oxford`."""
    words = name.split()
    for size in range(1, min(len(words), 4)):
        rest = " ".join(words[size:])
        for pattern in _ENGLISH.get(folded(" ".join(words[:size])), ()) if rest.isascii() else ():
            yield pattern.format(rest)


def without_classifier(name: str) -> Iterator[tuple[str, Classifier]]:
    """Each way of taking a classifier off the name, and what is left."""
    address, bare = split_address(name)
    if address:
        yield bare, Classifier("PER", frozenset(), 0)
    words = name.replace(".", ". ").split()
    # Most names have none, and folding each of their beginnings is slow.
    may_have_one = bool(words) and folded(words[0]).partition(" ")[0] in _FIRST_WORDS
    for size in range(1, min(len(words), _LONGEST + 1) if may_have_one else 0):
        if classifier := BEFORE.get(folded(" ".join(words[:size]))):
            yield " ".join(words[size:]), classifier
    for size in range(1, min(len(words), 3) if words and words[-1].isascii() else 0):
        if classifier := AFTER.get(folded(" ".join(words[-size:]))):
            yield " ".join(words[:-size]).rstrip(","), classifier
