"""What an article says about a person that could tell them from a namesake."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...text.normalize import compose, name_key, tones_late
from ...text.records import Document
from ..base import Item
from ..facts import Post
from ..names import spelling_of, split_unit
from ..tagged import TaggedDocument

# The place of every post in a country's central government.
CENTRE = "centre"
_WHOLE_COUNTRY = {"việt nam", "vietnam"}

# Titles that show a walk of life by themselves. A chairman's or director's depends on the body.
_TITLES = {
    "government": "thủ tướng|tổng thống|bộ trưởng|thứ trưởng|ngoại trưởng|chủ tịch nước|bí thư"
    "|đại biểu|đại sứ|cục trưởng|vụ trưởng|nghị sĩ|thống đốc|thị trưởng|đại tá|thượng tá|trung tá"
    "|thiếu tá|đại úy|thượng úy|trung úy|thiếu tướng|trung tướng|thượng tướng|đại tướng|minister"
    "|senator|sen.|rep.|congressman|congresswoman|governor|gov.|mayor|ambassador|mp|councillor",
    "education": "hiệu trưởng|giáo viên|giảng viên|thầy giáo|cô giáo|trưởng khoa|professor"
    "|teacher|headteacher|headmaster|principal|lecturer|dean",
    "youth": "học sinh|sinh viên|thí sinh|nam sinh|nữ sinh|student|pupil",
    "health": "bác sĩ|bác sỹ|điều dưỡng|dược sĩ|surgeon|nurse|physician",
    "business": "doanh nhân|tỷ phú|tỉ phú|ceo|businessman|businesswoman|entrepreneur|banker",
    "farming": "nông dân|ngư dân|lão nông|farmer|fisherman",
    "sport": "cầu thủ|tiền đạo|tiền vệ|hậu vệ|trung vệ|thủ môn|hlv|huấn luyện viên|tuyển thủ|vđv"
    "|vận động viên|tay vợt|võ sĩ|kình ngư|kỳ thủ|trọng tài|striker|midfielder|defender|winger"
    "|goalkeeper|footballer|coach|quarterback|sprinter|golfer|boxer|cricketer|athlete|pitcher",
    "arts": "ca sĩ|ca sỹ|diễn viên|nghệ sĩ|nghệ sỹ|đạo diễn|nhạc sĩ|nhà văn|nhà thơ|họa sĩ|hoa hậu"
    "|á hậu|người mẫu|nsnd|nsưt|mc|singer|actor|actress|rapper|musician|novelist|comedian|poet",
    "crime": "bị can|bị cáo|nghi phạm|nghi can|đối tượng|khởi tố|tạm giam|bắt giữ|truy nã|suspect"
    "|defendant",
}
_CENTRAL = re.compile(
    r"^(?:bộ(?! môn| phận| đội| chỉ huy)|cục|tổng cục|vụ|ban chỉ đạo quốc gia) |chính phủ"
    r"|quốc hội|trung ương|thủ tướng|bộ trưởng|thứ trưởng|chủ tịch nước|tổng bí thư"
)
# The first walk of life whose words an organisation's name has.
_BODIES = {
    "government": r"^(?:bộ(?! môn| phận)|sở|cục|tổng cục|vụ|chi cục) |ủy ban|hội đồng nhân dân"
    r"|(?:tỉnh|thành|huyện|quận) ủy|công an|chính phủ|quốc hội|tòa án"
    r"|\b(?:ministry|senate|parliament|police)\b",
    "health": r"bệnh viện|phòng khám|\b(?:hospital|clinic)\b",
    "education": r"trường |đại học|cao đẳng|học viện|thpt|thcs|\b(?:university|college|school)\b",
    "sport": r"câu lạc bộ|đội tuyển|bóng đá|\bfc\b",
    "business": r"công ty|tập đoàn|ngân hàng|\b(?:inc|corp|ltd|plc|llc|company|bank|group)\b",
}
# People chair these beside their work.
_SOCIETY = re.compile(r"^(?:hiệp hội|hội(?! đồng)) |\b(?:association|society)\b")
_KINDS = {"company": "business", "club": "sport", "university": "education"}
_TOPICS = {
    "sport": "bóng đá|cầu thủ|trận đấu|bàn thắng|ghi bàn|đội tuyển|hlv|vô địch|mùa giải|huy chương"
    "|league|đội bóng|tỷ số|goal|goals|striker|match|coach|tournament|champion|season|scored",
    "arts": "ca sĩ|diễn viên|bộ phim|ca khúc|khán giả|album|nghệ sĩ|vai diễn|âm nhạc|sân khấu"
    "|film|singer|actor|song|concert|movie",
    "crime": "khởi tố|bị can|bị cáo|điều tra|tạm giam|lừa đảo|ma túy|hình sự|tang vật|công an"
    "|xét xử|chiếm đoạt|arrested|charged|fraud|prosecutors|sentenced|police",
    "health": "bệnh nhân|bệnh viện|bác sĩ|điều trị|phẫu thuật|patients|hospital|treatment",
    "education": "học sinh|sinh viên|giáo viên|tuyển sinh|năm học|nhà trường|students|teachers",
    "business": "doanh thu|lợi nhuận|cổ phiếu|cổ đông|lãi suất|doanh nghiệp|shares|profit|revenue",
}
_TITLE_WORDS, _TOPIC_WORDS = (
    {
        word: kind
        for kind, words in lists.items()
        for word in f"{words}|{tones_late(words)}".split("|")
    }
    for lists in (_TITLES, _TOPICS)
)
_TOPIC_CHARS = 2000
_TITLE_CHARS = 40
_WORD = re.compile(r"\w+")


class Evidence(NamedTuple):
    walks: tuple[str, ...] = ()
    """Walks of life, by the person's titles and employers: `government`, `sport`."""
    bodies: tuple[str, ...] = ()
    """The organisations at which they hold or held a post."""
    places: tuple[str, ...] = ()
    """Where those are."""
    topic: str = ""
    """The article's subject, when nothing shows the person's own walk of life."""


def evidence_of_people(
    tagged: TaggedDocument,
    people: Mapping[int, str],
    posts: Sequence[Post[int]],
    items: Sequence[Item | None],
) -> dict[str, Evidence]:
    """`people` gives the person, by any key, that each mention's index stands for."""
    found: dict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set()])
    places_within = defaultdict(list)
    for mention in tagged.mentions if posts else ():
        if mention.label == "LOC" and mention.parent is not None:
            places_within[mention.parent].append(mention.text)
    for index, person in people.items():
        mention = tagged.mentions[index]
        text = getattr(tagged.document, mention.field)
        before = text[max(0, mention.start_char - _TITLE_CHARS) : mention.start_char]
        found[person][0].update(_walks_before(before, mention.text))
    for post in posts:
        if post.person not in people:
            continue
        walks, bodies, places = found[people[post.person]]
        title = name_key(post.title)
        walks.update(_TITLE_WORDS[each] for each in _TITLE_WORDS.keys() & _phrases(title))
        if _CENTRAL.search(title):
            places.add(CENTRE)
        if post.organisation is None:
            continue
        body, item = tagged.mentions[post.organisation], items[post.organisation]
        if body.label == "LOC":
            places.add(_place(body.text))
            continue
        full = body if body.refers_to is None else tagged.mentions[body.refers_to]
        key = spelling_of("ORG", item.name if item else full.text).key
        if _SOCIETY.search(key):
            continue
        bodies.add(key)
        is_central = bool(_CENTRAL.search(key))
        walk = _walk_of_body(f"{key} {name_key(full.text)}", item)
        walks.update(walk or ["government"] * is_central)
        places.update([CENTRE] if is_central else map(_place, places_within[post.organisation]))
    topic = "" if all(walks for walks, *_ in found.values()) else topic_of(tagged.document)
    return {
        person: Evidence(
            _sorted(walks),
            _sorted(bodies),
            _sorted(places - _WHOLE_COUNTRY),
            "" if walks else topic,
        )
        for person, (walks, bodies, places) in found.items()
    }


def topic_of(document: Document) -> str:
    """The subject whose words clearly prevail in the opening, if one does."""
    opening = f"{document.title or ''} {document.lead or ''} {document.text[:_TOPIC_CHARS]}"
    topics = [
        _TOPIC_WORDS[word] for word in _TOPIC_WORDS.keys() & _phrases(compose(opening).lower())
    ]
    (best, topic), (second, _), *_ = sorted(
        ((topics.count(each), each) for each in _TOPICS), reverse=True
    )
    return topic if best >= max(2, 2 * second + 1) else ""


def _phrases(text: str) -> set[str]:
    words = _WORD.findall(text)
    return {*words, *map(" ".join, pairwise(words))}


def _walks_before(before: str, name: str) -> Iterable[str]:
    """The title just before a name, or taken into it: `tiền đạo Lê An`, `HLV Park`."""
    words = compose(before).lower().split()
    if before.rstrip(" ").endswith("\n"):
        words = []
    endings = (" ".join(words[-size:]) for size in (1, 2, 3))
    phrases = [*endings, *name.lower().split()[:1]] if " " in name else endings
    return (_TITLE_WORDS[phrase] for phrase in phrases if phrase in _TITLE_WORDS)


def _walk_of_body(names: str, item: Item | None) -> list[str]:
    if item and item.kind in _KINDS:
        return [_KINDS[item.kind]]
    return [walk for walk, pattern in _BODIES.items() if re.search(pattern, names)][:1]


def _place(name: str) -> str:
    key = spelling_of("LOC", name).key
    return (split_unit(key) or ("", key))[1]


def _sorted(values: set[str]) -> tuple[str, ...]:
    return tuple(sorted(values))
