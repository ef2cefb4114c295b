"""Who holds which post, and where."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ....text.normalize import name_key
from ...languages import LANGUAGES, any_of
from ...languages import words as listed
from ...tagged import SentenceRange, TaggedDocument
from ..events import Event
from ..events.cues import list_pattern
from ..phrases import Clause, Phrase, names_by_sentence, read_clause
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import load_lexicon
from .changes import with_changes
from .holders import find_holders
from .owners import points_back, take_earlier_owner
from .post import Post
from .titles import find_titles, with_unlisted_jobs

__all__ = ["Post", "find_posts", "with_changes"]

# `Judge Orla Venn of the High Court`, `bác sĩ Lê Mộc (Bệnh viện Sao Mai)`
_OWNER_AFTER_NAME = {
    "en": pattern(
        """(?P<person> PERSON ) (?= (?: AND HONORIFIC? PERSON | COMMA NUMBER )? COMMA? OF THE?
        (?: PLACE POSSESSIVE | [WORD FIELD VERB NUMBER] )??
        (?P<owner> ORG | PLACE (?!POSSESSIVE) ) (?! [OFFICE JOB] ) )"""
    ),
    "vi": pattern(
        """PERSON (?: OF UNIT? | [COMMA OPEN] (?: UNIT [^COMMA PERSON]{1,10} COMMA )?
        (?= ORG (?: [COMMA CLOSE MARK SAY] | $ ) ) ) (?P<owner> [ORG PLACE] )"""
    ),
}
# `Orla Venn, who works for Harbourline`
_WORKS = pattern(
    """(?P<person> PERSON ) (?: COMMA NUMBER STOP? )? COMMA? WHO? ADVERB{0,2}
    (?P<verb> [WORKS WORKED] ) THE? (?P<owner> ORG ) (?! [OFFICE JOB POSSESSIVE] )"""
)
# `Orla Venn at the Harbour Institute found`. After a verb, `at` only says where somebody was.
_WORKS_AT = pattern(
    """(?: ^ | (?<= [COMMA AND CONJUNCTION] ) ) [HONORIFIC JOB]? (?P<person> PERSON )
    AT THE? (?P<owner> ORG ) (?= [VERB SAY ADVERB] )"""
)
# `Harbourline, led by Orla Venn`
_WORKS_BY = pattern(
    "(?P<owner> ORG ) COMMA? WORKS_BY [HONORIFIC JOB]? (?P<person> PERSON ) (?!POSSESSIVE)"
)
_FUTURE = re.compile(any_of(listed("offices", "lists", "future")))
_COMMEMORATION_CHARS = 40
_UNTITLED = {"en": [_OWNER_AFTER_NAME["en"], _WORKS, _WORKS_AT, _WORKS_BY], "vi": [_WORKS]}


def find_posts(tagged: TaggedDocument, events: Sequence[Event[int]] = ()) -> list[Post[int]]:
    """The posts that the document states, in reading order."""
    lang = tagged.document.lang
    if lang not in LANGUAGES:
        return []
    lexicon = load_lexicon(lang)
    names = names_by_sentence(tagged)
    posts: list[Post[int]] = []
    topic: int | None = None
    appointments = {each.subject: each for each in events if each.type == "appointed"}
    for sentence in tagged.sentences:
        own = names.get((sentence.field, sentence.sentence_index), ())
        if any(name.kind is Kind.PERSON for name in own):
            text = getattr(tagged.document, sentence.field)
            clause = read_clause(text, sentence.start_char, sentence.end_char, own, lexicon)
            clause = with_unlisted_jobs(clause, lexicon.job_endings)
            found = dict.fromkeys(_posts(text, sentence, clause, lang, topic, appointments))
            posts += sorted(found, key=lambda post: post.person)
        topic = _opening_organisation(sentence, own)
    return posts


def _is_commemorated(text: str, title: Phrase, lang: str) -> bool:
    """As in `tưởng niệm Chủ tịch Lê Mộc`."""
    before = name_key(text[max(0, title.start - _COMMEMORATION_CHARS) : title.start])
    found = list_pattern(lang, "commemoration").finditer(before)
    return any(len(before) - each.end() <= len(" của") for each in found)


def _opening_organisation(sentence: SentenceRange, names: Sequence[Phrase]) -> int | None:
    """The mention that opens the sentence, after any `The`, if it is its only organisation."""
    found = [name for name in names if name.kind is Kind.ORG]
    is_subject = len(found) == 1 and found[0].start <= sentence.start_char + len("The ")
    return found[0].ref if is_subject else None


def _posts(
    text: str,
    sentence: SentenceRange,
    clause: Clause,
    lang: str,
    topic: int | None,
    appointments: Mapping[int, Event[int]],
) -> Iterator[Post[int]]:
    """`topic` is the mention that `its` may stand for, from the sentence before."""
    phrases, kinds = clause

    def post(
        person: int, organisation: int | None, words: Sequence[Phrase], is_former: bool
    ) -> Post[int]:
        start, end = (words[0].start, words[-1].end) if words else (None, None)
        return Post(
            field=sentence.field,
            sentence_index=sentence.sentence_index,
            person=phrases[person].ref,
            organisation=organisation,
            title=text[start:end] if words else "",
            start_char=start,
            end_char=end,
            status="former" if is_former else "current",
        )

    titles = list(find_titles(clause, lang))
    for title in titles:
        if title.owner is None:
            take_earlier_owner(title, clause, load_lexicon(lang))
    placed = set()
    appointed = {
        at: appointments[each.ref].end_char
        for at, each in enumerate(phrases)
        if each.kind is Kind.PERSON and each.ref in appointments
    }
    for index, people in sorted(find_holders(clause, titles, lang, appointed).items()):
        title = titles[index]
        words = phrases[title.words]
        if _FUTURE.search(" ".join(each.key for each in phrases[title.start : title.end])):
            continue
        for person in people:
            organisation: int | None
            owner = title.owner
            if owner is None and person >= title.end:
                after = _OWNER_AFTER_NAME[lang].match(kinds, person)
                if after and (title.is_office or after["owner"] == Kind.ORG):
                    owner = after.start("owner")
            if owner is not None:
                organisation = phrases[owner].ref
            else:
                organisation = topic if points_back(title, kinds) else None
            if organisation is not None or title.is_office:
                placed.add((person, owner))
                is_former = title.is_former or _is_commemorated(text, phrases[title.start], lang)
                yield post(person, organisation, words, is_former)
    for found in (each for rule in _UNTITLED[lang] for each in rule.finditer(kinds)):
        person, owner = found.start("person"), found.start("owner")
        if found["owner"] == Kind.ORG and (person, owner) not in placed:
            yield post(person, phrases[owner].ref, (), found.groupdict().get("verb") == Kind.WORKED)
