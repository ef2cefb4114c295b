"""Direct quotations, and who spoke them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from ....text.records import FIELDS
from ...languages import LANGUAGES
from ...tagged import TaggedDocument
from ..fact import Fact, Name
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import Lexicon, load_lexicon
from ..posts import Post
from .cues import (
    find_source,
    is_speech,
    signature,
    source_after,
    source_introducing,
    source_pointed_to,
)
from .speakers import Speakers
from .stretches import Stretch, find_stretches
from .subjects import Source, find_subject
from .unquoted import find_statements

_ALONE = pattern("MARK{0,2} QUOTE [MARK COMMA]{0,2}")
_OTHER_SPEAKER = pattern("RELATIVE HONORIFIC? $")
# In phrases. A longer sentence is not just the source of the quotation before it.
_SHORT = 8
_MARK_CHARS = 2
# In phrases, before a verb of saying: `chưa bao giờ nói`, `has never once said`.
_DENIAL_REACH = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote(Fact, Generic[Name]):
    """Direct speech: `getattr(document, field)[start_char:end_char]`, without the marks."""

    ROLES = ("speaker",)

    start_char: int
    end_char: int
    text: str
    speaker: Name | None
    """None if that is unclear."""
    is_quoted: bool = True
    """False for `Name: statement`, whose words may be an editor's summary."""


def find_quotes(tagged: TaggedDocument, posts: Sequence[Post[int]]) -> list[Quote[int]]:
    """The document's quotations, in reading order."""
    lang = tagged.document.lang
    if lang not in LANGUAGES:
        return []
    lexicon = load_lexicon(lang)
    quotes = _quoted(tagged, posts, lang, lexicon)
    for field, start, end, speaker in find_statements(tagged, lexicon):
        text = getattr(tagged.document, field)[start:end]
        own = (each for each in quotes if each.field == field)
        if not any(start <= each.start_char <= start + _MARK_CHARS for each in own):
            quotes.append(
                Quote(
                    field=field,
                    start_char=start,
                    end_char=end,
                    text=text,
                    speaker=speaker,
                    is_quoted=False,
                )
            )
    return sorted(quotes, key=lambda each: (FIELDS.index(each.field), each.start_char))


def _quoted(
    tagged: TaggedDocument, posts: Sequence[Post[int]], lang: str, lexicon: Lexicon
) -> list[Quote[int]]:
    stretches = list(find_stretches(tagged, lexicon))
    if not stretches:
        return []
    speakers = Speakers(tagged, posts, stretches, lexicon)
    quotes = []
    for index, stretch in enumerate(stretches):
        for at, phrase in enumerate(stretch.clause.phrases if stretch.passages else ()):
            passage = stretch.passages[phrase.ref] if phrase.kind is Kind.QUOTE else None
            if not passage or not is_speech(stretch.clause, at, passage, lang):
                continue
            if source := find_source(stretch.clause, at, passage):
                speaker = _speaker_in(source, speakers, stretches, index)
            else:
                speaker = _speaker_nearby(speakers, stretches, index)
            stretch.speakers.append(speaker)
            quotes.append(
                Quote(
                    field=stretch.field,
                    start_char=passage.start,
                    end_char=passage.end,
                    text=stretch.text[passage.start : passage.end],
                    speaker=speaker,
                )
            )
    return quotes


def _speaker_in(
    source: Source, speakers: Speakers, stretches: Sequence[Stretch], index: int
) -> int | None:
    stretch = stretches[index]
    subject = find_subject(stretch.clause.kinds, source)
    if subject is None:
        return None
    before_verb = stretch.clause.phrases[max(subject.end, source.end - 1) : source.end]
    if not source.follows_verb and any(
        each.key in stretch.lexicon.passives for each in before_verb
    ):
        return None
    if _is_denied(stretch, source, subject.end) or _is_relayed(stretch, source, subject.end):
        return None
    return speakers.resolve(subject, index)


def _is_denied(stretch: Stretch, source: Source, subject_end: int) -> bool:
    """Whether the words were not said, or only might be."""
    phrases, denials = stretch.clause.phrases, stretch.lexicon.denials
    if source.follows_verb:
        return False
    near = phrases[max(subject_end, source.end - _DENIAL_REACH) : source.end + 1]
    # After a comma, `not` belongs to what is said of the speaker.
    last_comma = max((at for at, each in enumerate(near) if each.kind is Kind.COMMA), default=-1)
    return any(each.key in denials for each in near[last_comma + 1 :])


def _is_relayed(stretch: Stretch, source: Source, subject_end: int) -> bool:
    """Whether the words are another's, as in `Venn heard a man say`."""
    if source.follows_verb:
        return False
    phrases, kinds = stretch.clause
    # What a comma or `and` ends is another matter: `Venn read the report and said`.
    start = max(subject_end, *(kinds.rfind(each, 0, source.end) for each in (Kind.COMMA, Kind.AND)))
    # A relaying verb needs an object: in `Venn was quoted as saying`, the words are her own.
    relays = (
        at
        for at in range(start, source.end - 1)
        if phrases[at].key in stretch.lexicon.relays and kinds[at + 1] != Kind.AS
    )
    return bool([*relays] or _OTHER_SPEAKER.search(kinds, start, source.end))


def _speaker_nearby(speakers: Speakers, stretches: Sequence[Stretch], index: int) -> int | None:
    """A quotation with no source belongs to whoever the sentence beside it says is speaking."""
    stretch = stretches[index]
    if stretch.speakers:
        return stretch.speakers[-1]
    if not _ALONE.fullmatch(stretch.clause.kinds):
        return None
    for following in stretches[index + 1 : index + 2]:
        kinds = following.clause.kinds
        is_same_line = following.field == stretch.field and (
            stretch.text[stretch.end : following.start] == " "
        )
        # A sentence is split after `"Why?"` even where `Venn asked` follows.
        is_cut = is_same_line and stretch.passages[-1].ending in "!?"
        source = source_after(kinds, 0) if is_cut else None
        if not source or source.end >= _SHORT:
            source = source_pointed_to(kinds, is_same_line=is_same_line)
        if source := source or (signature(kinds, 0) if is_same_line else None):
            return _speaker_in(source, speakers, stretches, index + 1)
    if index == 0 or (previous := stretches[index - 1]).field == "title":
        return None
    if previous.speakers:
        return previous.speakers[-1]
    source = source_introducing(previous.clause.kinds)
    return _speaker_in(source, speakers, stretches, index - 1) if source else None
