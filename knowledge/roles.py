"""Tells the names that an article is about from those of its authors, photographers and sources."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

import regex

from ..text.normalize import normalize
from ..text.records import FIELDS, Document, Mention
from .tagged import TaggedDocument

Role = Literal["body", "byline", "credit", "source"]

_AGENCIES = (
    "Reuters|REUTERS|AFP|AP|Associated Press|Getty|EPA|Bloomberg|Shutterstock|Newscom|Alamy|iStock"
    "|ZUMA|Xinhua|Tân Hoa [Xx]ã|Yonhap|Kyodo|TASS|Tass|TTXVN|VGP|VNA"
)
_OUTLETS = re.compile(
    rf"(?:The )?(?:{_AGENCIES}|BBC|CNN|CNBC|NBC|ABC|CBS|NPR|NHK|RT|RIA|Sputnik|Fox News|Al Jazeera"
    r"|Guardian|New York Times|NY ?Times|Washington Post|Wall Street Journal|WSJ|Financial Times"
    r"|Politico|Forbes|Nikkei|SCMP|South China Morning Post|Daily [Mm]ail|Telegraph|ESPN|Marca"
    r"|Sky (?:News|Sports)|VnExpress|Vn[Ee]conomy|Viet[Nn]am[Nn]et|Dân [Tt]rí|Tuổi [Tt]rẻ"
    r"|Thanh [Nn]iên|Zing|VOV|VTV)\b"
)
_CUES: dict[Role, str] = {
    "credit": "ảnh|hình|hình ảnh|video|clip|đồ họa|đồ hoạ|thiết kế|trình bày|photo|photos|picture"
    "|photograph|photographer|image|images|credit|illustration|graphic",
    "source": "nguồn|nguồn tin|source|sources",
    "byline": "bài|tin|bài viết|thực hiện|tác giả|nội dung|biên dịch|biên tập|author",
}
_ANY_CUE = "|".join(_CUES.values())
_CUE_ROLES = {cue: role for role, cues in _CUES.items() for cue in cues.split("|")}
# What stands before a colon: `Ảnh`, `Bài và ảnh`, `Photo credit`.
_LABEL = re.compile(
    rf"(?:^|[^\w\s] ?|(?=(?-i:[ẢVNP])\w))({_ANY_CUE})"
    rf"(?:(?:,| và| &| -|/)? ?(?:{_ANY_CUE}|minh họa|minh hoạ|tư liệu|chụp màn hình))* ?\Z",
    re.IGNORECASE | re.MULTILINE,
)
# Each phrase is followed by the names that it speaks of. The word is a quick test for it.
_BEFORE_NAMES: list[tuple[Role, str, re.Pattern[str]]] = [
    ("credit", " by ", re.compile(r"\b(?:Photo|Photograph|Image|Illustration|Picture)s? by ")),
    (
        "byline",
        " by ",
        re.compile(r"(?:[Rr]eporting|[Ww]riting|[Ee]diting|Written|With assistance) by "),
    ),
    ("byline", "By", re.compile(r"^\W{0,2}By:? (?=[^\n]{3,100}$)", re.MULTILINE)),
    ("byline", "Follow ", re.compile(r"\bFollow (?=[^\n.]{3,60} on Twitter)")),
    ("source", "heo", re.compile(r"\((?:[Tt]heo|[Dd]ịch theo|[Tt]ổng hợp theo):? ?")),
]
_CONTRIBUTED = re.compile(
    r" contributed (?:to (?:this|the) (?:report|story|article)|(?:additional )?reporting)"
)
_SLASHED_AGENCY = re.compile(rf"(?:{_AGENCIES})(?: Images| Photo)?\Z|\A(?:{_AGENCIES})\b")
_REST_OF_BRACKETS = re.compile(r"[^()\n.]{0,40}\)")
_DATELINE = re.compile(r"^[^\n(]{0,40}\(([^()\n]{2,25})\)", re.MULTILINE)
# Vietnamese papers open the lead with their own name, which may follow a title or a link's text.
_MASTHEAD = re.compile(r"^[a-z]{0,8}\([A-ZĐ][^()\n]{1,24}\) ?[-–—]+ ?", re.MULTILINE)
_CITING = re.compile(
    r"\b(?:theo|dẫn|trả lời|(?:nói|chia sẻ|trao đổi) với|according to|told)"
    r"(?P<medium> (?:báo|tờ|hãng tin|hãng thông tấn|tạp chí|đài|kênh|trang|nhật báo))?"
    r"(?: the)? \Z",
    re.IGNORECASE,
)
_REPORTING = re.compile(r" (?:đưa tin|dẫn (?:lời|nguồn|thông)|trích dẫn|reported|reports)\b")
_BIOGRAPHY = re.compile(r" is an? [^\n.]{0,40}(?:reporter|correspondent|columnist|writer|editor)\b")
_WORD = r"\p{Lu}[\p{L}'.\-]{0,30}"
_NAME = rf"{_WORD}(?: {_WORD}){{0,4}}"
_SIGNATURE = regex.compile(
    rf"(?P<names>{_NAME}(?:(?: ?[-–&/] ?|, | và | and ){_NAME}){{0,6}})"
    r"(?: ?\([^()]{2,80}\)?| ?[Tt]ổng hợp| ghi| dịch| thực hiện)?"
)
_SOURCE_LINE = regex.compile(r"(?:^|(?<=[\p{L}.)]) ?)Theo:? ?(?=\S)(?P<names>[^\n]{2,80})$")
_SENTENCE_END = regex.compile(
    r"""(?:[\p{Ll}\d)%"']|\p{Lu}{2}) ?[.!?…]["')]?(?:/\.)? |https?://\S+ """
)
_BETWEEN_NAMES = re.compile(r" ?(?:[/,&–-]|, and|and|và|via|for) ?| ?[A-Z][\w.]*/")
_DATE = r"(?:\w+day,? )?(?:[A-Z][a-z]+\.? \d\d?|\d\d? [A-Z][a-z]+),? \d{4}"
# What follows authors' names on the first line: `| Staff Writers`, `, Political Editor`, a date.
_AFTER_AUTHORS = re.compile(
    rf" ?[,|\-–—] ?(?:{_DATE}|(?:[\w&]+ ){{0,4}}(?i:writer|reporter|editor|correspondent|columnist"
    r"|contributor|staff)s?)(?=[^\S\n]*\n)"
)
_DATE_AND_OUTLET = re.compile(rf"\s+{_DATE}(?:[,|] [^\n.]{{2,40}})?(?=\n)")
_PROMOTION = re.compile(
    r"\W*(?:Sign up (?:for|to)|Subscribe to|Follow (?:us|our)|Like us on|Download (?:our|the) app"
    r"|Mời (?:bạn đọc|độc giả|quý)|Theo dõi (?:chúng tôi|báo|thêm)|Tải ứng dụng)\b"
)
_LONGEST_PROMOTION = 300
_LINES_ABOVE_DATELINE = 3
_LONGEST_CREDIT = 120
_SIGNED_LINES = 5
_OPENING_CHARS = 1000


class Aside(NamedTuple):
    """A range of a field that is about the article rather than part of it."""

    field: str
    start: int
    end: int
    role: Role


class _Name(NamedTuple):
    start: int
    end: int
    label: str


_Range = tuple[int, int, Role]


def find_asides(tagged: TaggedDocument) -> list[Aside]:
    return [
        aside
        for field in FIELDS[1:]  # a title that opens with `Video:` credits nobody
        for aside in _asides_of(tagged.document, field, tagged.mentions)
    ]


def roles_of(mentions: Sequence[Mention], asides: Sequence[Aside]) -> list[Role]:
    """A mention has the role of the aside that it starts in. Asides are in reading order."""
    starts = [(FIELDS.index(each.field), each.start) for each in asides]
    roles: list[Role] = []
    for mention in mentions:
        at = bisect_right(starts, (FIELDS.index(mention.field), mention.start_char)) - 1
        if at >= 0 and asides[at].field == mention.field and mention.start_char < asides[at].end:
            roles.append(asides[at].role)
        else:
            roles.append("body" if mention.parent is None else roles[mention.parent])
    return roles


def _asides_of(document: Document, field: str, mentions: Sequence[Mention]) -> Iterator[Aside]:
    view = normalize(getattr(document, field) or "")
    names = [
        _Name(each.start_char, each.end_char, each.label)
        for each in mentions
        if each.field == field and each.parent is None and each.origin != "pattern"
    ]
    if view.starts is not None:
        moved = view.starts.searchsorted([each[:2] for each in names]).tolist()
        names = [_Name(a, b, each.label) for (a, b), each in zip(moved, names, strict=True)]
    page = _Page(view.text.replace("\xa0", " ").replace("\r", "\n"), names)
    found = page.closing(is_vietnamese=document.lang == "vi") if field == "text" else []
    found += [
        *page.labelled(),
        *page.announced(),
        *page.beside_names(),
        *page.opening(),
        *page.promotions(),
    ]
    done = 0
    for start, end, role in sorted(found, key=lambda each: each[0]):
        if (start := max(start, done)) < end:
            starts, ends = view.original_ranges([start], [end])
            yield Aside(field, starts[0], ends[0], role)
            done = end


class _Page:
    """One field's normalised text, with its outermost names."""

    def __init__(self, text: str, names: list[_Name]) -> None:
        self.text = text
        self.names = names
        self._ends = [name.end for name in names]

    def labelled(self) -> Iterator[_Range]:
        """`Ảnh: Hữu Khoa`, `(Source: Reuters)`."""
        text = self.text
        for colon in re.finditer(":", text):
            if not (label := _LABEL.search(text, max(0, colon.start() - 40), colon.start())):
                continue
            role, rest = _CUE_ROLES.get(label[1].lower(), "credit"), colon.end()
            line = text[rest : rest + _LONGEST_CREDIT].partition("\n")[0]
            if "(" in label[0] and ")" in line:
                yield label.start(), rest + line.index(")") + 1, role
            elif len(line) < _LONGEST_CREDIT and self._plain_words(rest, rest + len(line)) <= 2:
                yield label.start(1), rest + len(line), role
            elif role != "byline" and text[label.start(1) - 1 : label.start(1)] not in ("", "\n"):
                # The caption ran into the next paragraph. At a line's start it would be a heading.
                yield label.start(1), self._end_of_list(rest), role

    def announced(self) -> Iterator[_Range]:
        """`Reporting by Ann Lee`, `Ann Lee contributed to this report`."""
        text = self.text
        for role, word, phrase in _BEFORE_NAMES:
            for match in phrase.finditer(text) if word in text else ():
                if match[0].startswith("("):
                    closing = text.find(")", match.end(), match.end() + _LONGEST_CREDIT)
                    if closing > 0 and self._plain_words(match.end(), closing) <= 2:
                        yield match.start(), closing + 1, role
                    continue
                end = self._end_of_list(match.end())
                # `By Monday, the river had risen` is prose.
                if not match[0].endswith("By ") or self._opens_with_person(match.end(), end):
                    yield match.start(), end, role
        for match in _CONTRIBUTED.finditer(text):
            before = text[max(0, match.start() - 250) : match.start()]
            ends = [each.end() for each in _SENTENCE_END.finditer(before)]
            opening = max([before.rfind("\n") + 1, *ends])
            yield match.start() - len(before) + opening, match.end(), "byline"

    def beside_names(self) -> Iterator[_Range]:
        """`Joe Raedle/Getty Images`, and the outlets that a sentence cites."""
        text = self.text
        for slash in re.finditer("/", text):
            at = slash.start()
            sides = text[max(0, at - 25) : at], text[at + 1 : at + 25]
            if any(map(_SLASHED_AGENCY.search, sides)):
                before = self.names[max(0, bisect_right(self._ends, at - 1) - 1) :][:2]
                start = next((name.start for name in before if name.start < at <= name.end + 7), at)
                end = self._end_of_list(at + 1, slashes_only=True)
                if rest := _REST_OF_BRACKETS.match(text, end):
                    end = rest.end()
                yield start, end, "credit"
        for start, end, label in self.names:
            is_outlet = bool(_OUTLETS.match(text, start))
            if is_outlet and _REPORTING.match(text, end):
                yield start, end, "source"
            elif is_outlet or (label != "LOC" and text[start - 2 : start - 1].islower()):
                citing = _CITING.search(text, max(0, start - 30), start)
                if citing and (is_outlet or citing["medium"]):
                    yield start, end, "source"

    def opening(self) -> Iterator[_Range]:
        """An agency in the dateline, and an author's name on a line above the text."""
        text = self.text
        for dateline in islice(_DATELINE.finditer(text, 0, _OPENING_CHARS), 1):
            is_at_top = text[: dateline.start()].strip().count("\n") < _LINES_ABOVE_DATELINE
            if is_at_top and _OUTLETS.match(dateline[1]):
                yield dateline.start(1) - 1, dateline.end(), "source"
        if masthead := _MASTHEAD.search(text, 0, _OPENING_CHARS):
            yield *masthead.span(), "source"
        if self.names and self.names[0].label == "PER" and not text[: self.names[0].start].strip():
            line, _, rest = text[self.names[0].start : 400].partition("\n")
            is_alone = self.names[0].start + len(line.rstrip()) == self.names[0].end
            # A profile has its subject's name for a heading, and goes on about them.
            if is_alone and " " in line and rest.strip() and line.split()[-1] not in rest:
                yield self.names[0].start, self.names[0].end, "byline"
            end = self._end_of_list(self.names[0].start)
            if rest.strip() and (signed := _AFTER_AUTHORS.match(text, end)):
                yield self.names[0].start, signed.end(), "byline"
                if dated := _DATE_AND_OUTLET.match(text, signed.end()):
                    yield *dated.span(), "source"

    def promotions(self) -> Iterator[_Range]:
        """A last line that asks the reader to follow or subscribe."""
        start = self.text.rstrip().rfind("\n") + 1
        if (
            start
            and len(self.text) - start < _LONGEST_PROMOTION
            and _PROMOTION.match(self.text, start)
        ):
            yield start, len(self.text), "source"

    def closing(self, *, is_vietnamese: bool) -> list[_Range]:
        """The names under the last sentence, on lines of their own or run into it."""
        text, end = self.text, len(self.text)
        found: list[_Range] = []
        for _ in range(_SIGNED_LINES):
            end = len(text[:end].rstrip())
            start = text.rfind("\n", 0, end) + 1
            sentences = list(_SENTENCE_END.finditer(text, max(start, end - 150), end))
            tail = sentences[-1].end() if sentences else start
            signed = self._signed(tail, end, is_vietnamese) if tail else []
            found += signed
            if text[end - 1 : end] == ":":
                break
            if (tail > start and signed) or not (signed or (start and _is_note(text[start:end]))):
                return [*found, *self._biography(start, end)]
            end = start
        # Under a heading, or among many short lines, several names are a list.
        return found if sum(role == "byline" for *_, role in found) < 2 else []

    def _signed(self, start: int, end: int, is_vietnamese: bool) -> list[_Range]:
        if end - start > _LONGEST_CREDIT:
            return []
        line = self.text[start:end]
        found: list[_Range] = []
        if label := _LABEL.search(line.partition(":")[0] if ":" in line else ""):
            line = line[: label.start(1)].rstrip(" -–/(")
        if "(Theo" not in line and (source := _SOURCE_LINE.search(line)):
            is_sentence = line.endswith((".", "!", "?", '"')) and (
                "," in line or not source["names"][0].isupper()
            )
            if self._plain_words(start + source.start("names"), end) > (1 if is_sentence else 3):
                return []
            found.append((start + source.start(), end, "source"))
            line = line[: source.start()].rstrip(" -–/")
        if not line:
            return found
        signature = _SIGNATURE.fullmatch(line)
        if not signature or regex.search(r"\p{L}{2}\.$", line):
            return []
        if not (is_vietnamese or self._opens_with_person(start, end)):
            return []
        if not (found or regex.search(r"[ .]|^\p{Lu}+$", signature["names"])):
            return []
        stop = signature.end("names") if "(theo" in line.lower() else len(line)
        return [(start, start + stop, "byline"), *found]

    def _biography(self, start: int, end: int) -> Iterator[_Range]:
        """`Ann Lee is a reporter for ...`."""
        is_person = start and self._opens_with_person(start, end)
        if is_person and _BIOGRAPHY.match(self.text, self._names_from(start)[0].end):
            yield start, end, "byline"

    def _names_from(self, at: int) -> list[_Name]:
        first = bisect_right(self._ends, at)
        return self.names[first : first + 12]

    def _opens_with_person(self, start: int, end: int) -> bool:
        """Whether a person's name stands at `start`, other than as `Blair's`."""
        names = self._names_from(start)
        if not names or names[0].start > start or names[0].label != "PER":
            return False
        return not self.text.startswith(("'s", "' "), names[0].end) and names[0].start < end

    def _end_of_list(self, at: int, *, slashes_only: bool = False) -> int:
        """The end of the names that follow one another from here."""
        end = at
        for name in self._names_from(at):
            gap = self.text[end : min(end + 40, name.start)]
            if end == at:
                is_next = len(gap) < 40 and (not gap.strip() or gap.endswith("/"))
            else:
                is_next = bool(_BETWEEN_NAMES.fullmatch(gap)) and ("/" in gap or not slashes_only)
            if not is_next:
                break
            end = name.end
        return end

    def _plain_words(self, start: int, end: int) -> int:
        """How many words of the range are in lower case and in no name."""
        pieces = []
        for name in self._names_from(start):
            if name.start < end:
                pieces.append(self.text[start : max(start, name.start)])
                start = name.end
        words = " ".join([*pieces, self.text[start:end]]).split()
        return sum(word[0].islower() and word not in ("và", "and", "via") for word in words)


def _is_note(line: str) -> bool:
    """A line that may stand under a byline: `Tổng hợp`, `Ảnh: AFP`, a footnote, an address."""
    if line.lstrip(" (").startswith("*"):
        return True
    is_unfinished = len(line) < 40 and not line.endswith((".", "!", "?", '"', ":", "…"))
    label, colon, _ = line.partition(":")
    return is_unfinished or bool(colon and len(line) < _LONGEST_CREDIT and _LABEL.search(label))
