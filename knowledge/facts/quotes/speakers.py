"""Follows a pronoun, a title or a short name back to the mention that it stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ....text.normalize import name_key
from ....text.records import Document, Mention
from ...tagged import TaggedDocument
from ..offices import title_key
from ..phrases import Clause, Phrase
from ..phrases.kinds import Kind
from ..phrases.lexicon import Lexicon
from ..posts import Post
from .stretches import Stretch
from .subjects import Form, Subject, subjects_of

# How many sentences back `he` and `the company` are looked for, and how far into each.
_PERSON_MEMORY = 8
_BODY_MEMORY = 3
_PHRASES_READ = 120
# A title that more people than this hold, in one article, points to none of them.
_MOST_HOLDERS = 12
_LISTENER_REACH = 4
_HONORIFIC_CHARS = 16
_NAMES = (Kind.ORG, Kind.PLACE)


class Speakers:
    """What an article says of its people. `at` is always the index of a stretch."""

    def __init__(
        self,
        tagged: TaggedDocument,
        posts: Sequence[Post[int]],
        stretches: Sequence[Stretch],
        lexicon: Lexicon,
    ) -> None:
        self._mentions = tagged.mentions
        self._stretches = stretches
        self._lexicon = lexicon
        self._sexes: dict[int, str] = {}
        self._identities: dict[int, int] = {}
        self._by_last_word: dict[str, dict[int, int]] = defaultdict(dict)
        firsts: dict[str, int] = {}
        for index, mention in enumerate(tagged.mentions):
            if mention.label == "PER" and mention.parent is None:
                full = mention if mention.refers_to is None else tagged.mentions[mention.refers_to]
                self._identities[index] = firsts.setdefault(name_key(full.text), index)
                words = name_key(mention.text).split() or [""]
                self._by_last_word[words[-1]].setdefault(self._identity(index), index)
                self._note_sex(index, _word_before(mention, tagged.document))
                if len(words) > 1 and tagged.document.lang == "en":
                    self._note_sex(index, words[0])
        self._posts_by_word: dict[str, dict[tuple[int, str], Post[int]]] = defaultdict(dict)
        for post in posts:
            title = title_key(post.title)
            for word in title.split():
                self._posts_by_word[word].setdefault((self._identity(post.person), title), post)

    def resolve(self, subject: Subject, at: int) -> int | None:
        """The mention that names the subject, if the article makes it clear."""
        clause = self._stretches[at].clause
        last = clause.phrases[subject.end - 1]
        match subject.form:
            case Form.NAME | Form.ORGANISATION:
                return last.ref
            case Form.SHORT_NAME:
                people = self._by_last_word.get(name_key(last.key).rpartition(" ")[2], {})
                if len(people) == 1:
                    return next(iter(people.values()))
                if clause.kinds[subject.end - 2] != Kind.HONORIFIC:
                    return self._title_holder(subject._replace(end=subject.end - 1), at)
                # `nhà lãnh đạo Lào` describes somebody, whereas `ông Lào` names him.
                honorific = clause.phrases[subject.end - 2]
                if last.kind is Kind.PLACE and honorific.key not in self._lexicon.sexes:
                    return next(self._recent_people(at, subject.start), None)
            case Form.TITLE:
                return self._title_holder(subject, at)
            case Form.BODY:
                return next(self._recent_bodies(at, subject.start), None)
            case Form.DESCRIPTION if not self._describes_person(last):
                return None
            case Form.PRONOUN | Form.DESCRIPTION:
                sex = self._lexicon.sexes.get(last.key)
                # In `she told Venn`, she is not Venn.
                after = clause.phrases[subject.end : subject.end + _LISTENER_REACH]
                listeners = {self._identity(e.ref) for e in after if e.kind is Kind.PERSON}
                for person in self._recent_people(at, subject.start, sex):
                    if self._may_be(person, sex) and self._identity(person) not in listeners:
                        self._note_sex(person, last.key)
                        return person
        return None

    def _describes_person(self, noun: Phrase) -> bool:
        endings = self._lexicon.person_endings
        return noun.kind is not Kind.WORD or not endings or noun.key.endswith(endings)

    def _title_holder(self, subject: Subject, at: int) -> int | None:
        clause = self._stretches[at].clause
        holders = self._holders(clause, subject)
        recent = list(self._recent_people(at, subject.start))
        for person in recent:
            if self._identity(person) in holders:
                return person
        if len(holders) == 1:
            return next(iter(holders.values()))
        # `the striker`, whose job made no post, is whoever the article was just about.
        title = clause.phrases[subject.end - 1]
        rest = clause.kinds[subject.start : subject.end + 3].partition(Kind.SAY)[0]
        is_plain = title.key not in self._lexicon.anonymous and Kind.ORG not in rest
        is_plain |= Kind.THIS in rest
        return recent[0] if recent and is_plain and not holders and title.kind is Kind.JOB else None

    def _holders(self, clause: Clause, subject: Subject) -> dict[int, int]:
        """A mention of each person, by identity, whose post agrees with the subject's words."""
        phrases = clause.phrases[subject.start : subject.end]
        title = title_key(phrases[-1].key)
        posts = self._posts_by_word.get(title.rpartition(" ")[2], {})
        if len(posts) > _MOST_HOLDERS:
            return {}
        deputies = self._lexicon.deputies
        is_deputy = any(word in deputies for each in phrases for word in each.key.split())
        is_former = any(each.kind is Kind.FORMER for each in phrases)
        named = clause.phrases[subject.start : subject.end + 1]
        owner = next((name_key(each.key) for each in named if each.kind in _NAMES), None)
        return {
            identity: post.person
            for (identity, held), post in reversed(posts.items())
            if f" {title} " in f" {held} "
            and is_deputy != deputies.isdisjoint(held.split())
            and is_former == (post.status == "former")
            and self._may_belong(post, owner)
        }

    def _may_belong(self, post: Post[int], owner: str | None) -> bool:
        if owner is None or post.organisation is None:
            return True
        name = name_key(self._mentions[post.organisation].text)
        return not set(owner.split()).isdisjoint(name.split())

    def _recent_people(self, at: int, before: int, sex: str | None = None) -> Iterator[int]:
        """Those whom a pronoun may stand for, likeliest first, back to any unnamed speaker."""
        others: dict[int, int] = {}
        for index, clause in self._look_back(at, before, _PERSON_MEMORY):
            for speaker in self._stretches[index].speakers[-1:] if index < at else ():
                if speaker is None:
                    return
                if self._mentions[speaker].label == "PER":
                    yield speaker
            for earlier, phrase in pairwise(clause.phrases):
                if phrase.kind is Kind.PERSON and earlier.kind is not Kind.COLON:
                    others.setdefault(self._identity(phrase.ref), phrase.ref)
            subjects = subjects_of(clause.kinds)
            first = subjects[0] if subjects and index < at else None
            if first and first.form is Form.PRONOUN:
                continue
            if (
                first
                and first.form is Form.TITLE
                and len(held := self._holders(clause, first)) == 1
            ):
                yield from held.values()
            for subject in subjects:
                # A name after a colon is often a credit: `Ảnh: Lê Mộc`.
                is_credit = clause.kinds[subject.start - 1 : subject.start] == Kind.COLON
                if subject.form is Form.NAME and not is_credit:
                    yield clause.phrases[subject.end - 1].ref
            if first and _is_unnamed_speaker(clause, first):
                return
        possible = [person for person in others.values() if self._may_be(person, sex)]
        if len(possible) == 1:
            yield possible[0]

    def _recent_bodies(self, at: int, before: int) -> Iterator[int]:
        for index, clause in self._look_back(at, before, _BODY_MEMORY):
            for speaker in self._stretches[index].speakers[-1:]:
                if speaker is None:
                    return
                if self._mentions[speaker].label == "ORG":
                    yield speaker
            for subject in subjects_of(clause.kinds):
                if subject.form is Form.ORGANISATION:
                    yield clause.phrases[subject.end - 1].ref

    def _look_back(self, at: int, before: int, count: int) -> Iterator[tuple[int, Clause]]:
        """The stretch at `at` up to the phrase at `before`, and then those before it."""
        for index in range(at, max(at - count, -1), -1):
            phrases, kinds = self._stretches[index].clause
            part = (
                slice(max(0, before - _PHRASES_READ), before)
                if index == at
                else slice(_PHRASES_READ)
            )
            yield index, Clause(phrases[part], kinds[part])

    def _identity(self, index: int) -> int:
        """The first mention of the same person."""
        return self._identities.get(index, index)

    def _may_be(self, person: int, sex: str | None) -> bool:
        return sex is None or self._sexes.get(self._identity(person), sex) == sex

    def _note_sex(self, person: int, word: str) -> None:
        if sex := self._lexicon.sexes.get(word):
            self._sexes.setdefault(self._identity(person), sex)


def _word_before(mention: Mention, document: Document) -> str:
    start = mention.start_char
    before = getattr(document, mention.field)[max(0, start - _HONORIFIC_CHARS) : start]
    return name_key(before).rpartition(" ")[2].rstrip(".")


def _is_unnamed_speaker(clause: Clause, subject: Subject) -> bool:
    """As in `A spokesman said`. A later `he` is that person, and no earlier one."""
    said, verb, _ = clause.kinds[subject.start : subject.start + 12].partition(Kind.SAY)
    has_title = Kind.OFFICE in said or Kind.JOB in said
    return subject.form in (Form.TITLE, Form.UNNAMED) and bool(verb) and has_title
