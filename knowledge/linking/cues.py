"""What the words next to a mention say about it."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...text.normalize import visible
from ...text.records import Mention
from ..languages import any_of, classes
from ..tagged import TaggedDocument, words_around

_REACH = 24
_UNIT_BEFORE = re.compile(
    r"(?<!\w)(?<!tỉnh, )(?<!tỉnh )(tỉnh|thành phố|tp\.?|quận|huyện|thị xã|thị trấn|phường|xã|bang"
    r"|đảo|sông|hồ|vịnh|núi|sân|sân bay|clb|đội tuyển|tuyển|u\.?\d\d|báo|tờ|state of|city of) ?$"
)
_UNIT_AFTER = re.compile(r" (province|district|commune|ward|state)\b(?! [a-z]{4})")
# Streets, hamlets and schools are named after people and other places.
_NAMESAKE_BEFORE = re.compile(
    r"(?<!\w)(?:(?<!con )đường|(?<!thành )phố|đại lộ|ngõ|hẻm|thôn|ấp|làng|khóm|chợ|chùa|bão"
    r"|(?<!yêu )(?<!nhu )(?<!toàn )cầu|thpt|thcs|tiểu học|chung cư|khách sạn|hurricane|storm"
    r"|uss|hms|tàu sân bay) $"
)
_LOCATIVE = re.compile(
    r"(?:(?<!\w)(?:in|from|of|near|across|tour|(?:back|moved?|fly|flew|travel|trip|return) to"
    r"|ở|tại|từ|đến|tới|sang|về|người|bóng đá) (?:the )?"
    r"|\( ?)$"
)
_DATELINE = re.compile(r" ?(?:\d{4}-|\((?:reuters|ap|afp)\b|, [a-z]+\.? \d)")
_PLAYS_BEFORE = re.compile(
    r"(?:(?<![\d-])\d{1,2} ?- ?\d{1,2}|(?<!\w)(?:beat|against|v|vs|over|play|played|face"
    r"|thắng|thua|hòa|gặp|đấu|hạ|đánh bại|trận|tiếp|chủ nhà|khoác áo|hlv|đt))\.? $"
)
_PLAYS_AFTER = re.compile(
    r" (?:\d{1,2} ?- ?\d{1,2}(?![\d-])|(?:beat|v|vs|won|lost|drew|thắng|thua|hòa|gặp|đấu|hạ|đá"
    r"|vô địch|ghi bàn|cầm hòa|đánh bại|dẫn trước|bị loại)\b)"
)
# After a Vietnamese noun, a country says where someone is from. After these it stands by itself.
_NO_NOUN_BEFORE = re.compile(
    r"(?:^|[.,:;?!\"'“‘\n\-–]|(?<!\w)(?:và|với|lẫn|hay|còn|nhưng|dù|khi|rằng|là|như|giữa|gồm"
    r"|trước|hơn|kém|giúp|cho|để|bị|của|phía|thấy|nổi|bại|vượt qua|dẫn dắt|đối đầu|đón|lưới"
    r"|xem thường|đội hình|hàng thủ|hàng công|khung thành|lối chơi|đội trưởng|thay đồ"
    r"|gia nhập|vô địch|đội bóng|đối thủ)) ?$"
)
_AND = (" and ", ", and ", " or ", " và ")
_IN_A_LIST = (", ", " và ", " hay ", " hoặc ")
_LANGUAGE_BEFORE = re.compile(
    r"(?<!\w)(?:(?<!nổi )(?<!danh )(?<!lên )(?<!tai )tiếng|speaks?|speaking|spoke|fluent|in|into"
    r"|in both) $"
)
_CLAUSE_ENDS = re.compile(r" ?(?:[.,;)]|and\b|$)|-language")
_BETWEEN_PLACES = re.compile(
    r"\s?[,(\-–]\s?(?:(?:thuộc )?(?:tỉnh|huyện|quận|TP\.?) )?|\s(?:thuộc )?"
)
_STATES = classes("names", "states")
_STATE = re.compile(rf", ({any_of(_STATES)})(?![\w.-]\w|\w)")


class Cues(NamedTuple):
    fuller_name: str | None = None
    """The name with the word beside it that gives its kind, as in `huyện Ba Vì`."""
    is_namesake: bool = False
    is_fragment: bool = False
    """Whether it runs on into a capitalised word that no mention holds."""
    is_inner: bool = False
    is_qualified: bool = False
    """Whether a place's name follows it with only a space between."""
    is_listed: bool = False
    """Whether `and` joins it, or the place after it, to another place."""
    is_location: bool = False
    plays: bool = False
    stands_alone: bool = False
    """Whether, in Vietnamese, it is a subject or an object, and describes no noun."""
    is_language: bool = False
    within: tuple[str, ...] = ()
    """The places that follow it in an address."""


def cues_of(tagged: TaggedDocument, index: int, mention: Mention) -> Cues:
    """`mention` is the one at that index, perhaps with words that the tagger left out."""
    before, after = words_around(tagged, mention, _REACH)
    if mention.label == "PER":
        return Cues(is_namesake=bool(_NAMESAKE_BEFORE.search(before)))
    fuller_name = None
    if mention.parent is None or mention.label == "LOC":
        if match := _UNIT_BEFORE.search(before):
            fuller_name = f"{match[1]} {visible(mention.text)}"
        elif match := _UNIT_AFTER.match(after):
            fuller_name = f"{visible(mention.text)} {match[1]}"
    if mention.parent is not None and fuller_name and not _is_unit(fuller_name):
        fuller_name = None
    is_outer = mention.parent is None
    is_place = mention.label == "LOC" and tagged.document.lang == "vi"
    is_location = (
        not is_outer
        or bool(_LOCATIVE.search(before) or _DATELINE.match(after))
        or (is_place and _continues_a_location(tagged, index))
    )
    label_after = _label_after(tagged, index, mention)
    is_nationality = before.endswith("hlv ") and label_after == "PER"
    plays = bool(_PLAYS_BEFORE.search(before) or _PLAYS_AFTER.match(after))
    language = _LANGUAGE_BEFORE.search(before) if mention.label != "ORG" else None
    return Cues(
        fuller_name=fuller_name,
        is_namesake=bool(_NAMESAKE_BEFORE.search(before)),
        is_fragment=is_outer and mention.label == "LOC" and _runs_on(tagged, index, mention),
        is_inner=not is_outer,
        is_qualified=label_after == "LOC" and mention.label in ("LOC", "ORG"),
        is_listed=mention.label == "LOC" and _is_in_a_list(tagged, index),
        is_location=is_location,
        stands_alone=is_place and not is_location and bool(_NO_NOUN_BEFORE.search(before)),
        plays=is_outer and not is_nationality and plays,
        is_language=bool(
            language
            and (language[0] == "tiếng " or (mention.label == "MISC" and _CLAUSE_ENDS.match(after)))
        ),
        within=_address_after(tagged, index, mention),
    )


def _continues_a_location(tagged: TaggedDocument, index: int) -> bool:
    """`UAE` in `tại Dubai, UAE`, and `Malaysia` in `sân Bukit Jalil, Malaysia`."""
    mention = tagged.mentions[index]
    text, start = getattr(tagged.document, mention.field), mention.start_char
    for other in reversed(tagged.mentions[max(0, index - 4) : index]):
        if other.parent is not None:
            continue
        is_listed = other.field == mention.field and text[other.end_char : start] in _IN_A_LIST
        if other.label != "LOC" or not is_listed:
            break
        before, _ = words_around(tagged, other, _REACH)
        if other.text[0].islower() or _LOCATIVE.search(before) or before.endswith("sân "):
            return True
        start = other.start_char
    return False


def _is_in_a_list(tagged: TaggedDocument, index: int) -> bool:
    near = tagged.mentions[max(0, index - 1) : index + 3]
    text = getattr(tagged.document, tagged.mentions[index].field)
    return any(
        one.label == other.label == "LOC" and text[one.end_char : other.start_char] in _AND
        for one, other in pairwise(near)
    )


def _runs_on(tagged: TaggedDocument, index: int, mention: Mention) -> bool:
    end = mention.end_char
    following = getattr(tagged.document, mention.field)[end : end + 3]
    is_capitalised = following[:1] == " " and following[1:].istitle()
    return is_capitalised and _label_after(tagged, index, mention) is None


def _label_after(tagged: TaggedDocument, index: int, mention: Mention) -> str | None:
    """The label of the mention that starts one character after this one ends."""
    start = (mention.field, mention.end_char + 1)
    others = tagged.mentions[index + 1 : index + 4]
    return next((each.label for each in others if (each.field, each.start_char) == start), None)


def _is_unit(fuller_name: str) -> bool:
    """Inside `đội tuyển Việt Nam`, the place is still the place."""
    return not re.match(r"clb|đội|tuyển|u\.?\d|báo|tờ|sân", fuller_name)


def _address_after(tagged: TaggedDocument, index: int, mention: Mention) -> tuple[str, ...]:
    text, end = getattr(tagged.document, mention.field), mention.end_char
    names: list[str] = []
    for other in tagged.mentions[index + 1 : index + 5]:
        if other.field != mention.field:
            break
        if other.start_char < end:
            continue
        if other.label != "LOC" or not _BETWEEN_PLACES.fullmatch(text, end, other.start_char):
            break
        names.append(visible(other.text))
        end = other.end_char
    state = _STATE.match(text, mention.end_char) if mention.label == "LOC" else None
    return (_STATES[state[1]],) if state else tuple(names[:2])
