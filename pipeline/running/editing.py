"""What a run tells the editor: which corrections are unsafe or idle, and which might be next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...formats.sheets import as_csv
from ...knowledge.corrections import Correction, Corrections, is_identity_id
from ...knowledge.identities.suggestions import OF_EACH_KIND, Identity, as_rows, suggest
from ...knowledge.names import spelling_of
from ...store.identities.lookup import Bearer, bearers_of, probable_matches
from ...store.identities.reading import corrections_in_use, top_identities
from ...store.snapshot import Snapshot
from ...text.errors import UsageError
from ...transforms.resolving import load_knowledge
from ...transforms.settings import Resolving
from .history import run_folder
from .run import Run

SUGGESTIONS = "suggestions.csv"
_CONSIDERED = 3000
_LISTED_ROWS = 20
_LISTED_BEARERS = 10

Bearers = Mapping[str, Sequence[Bearer]]


def check_new_corrections(snapshot: Snapshot, resolving: Resolving) -> list[str]:
    """Before any work. Refuses a row that is ambiguous, and gives a warning for each idle one.

    A namesake who turns up after a row was accepted fails that night's gate instead, so that the
    news is still stored.
    """
    corrections = load_knowledge(resolving).corrections
    if not corrections.rows:
        return []
    known = _applied(snapshot, corrections)
    new = [row for row in corrections.lines if row.key not in known]
    bearers = bearers_of(snapshot, {name for row in new for name in (row.name, row.to) if name})
    if faults := [*_ambiguities(resolving, new, bearers)]:
        raise UsageError("\n".join(faults[:_LISTED_ROWS]))
    idle = ((row, why) for row in new if (why := _why_idle(row, bearers)))
    return [
        f"{_place(resolving, row)} changes nothing: {why}"
        for row, why in islice(idle, _LISTED_ROWS)
    ]


def write_suggestions(snapshot: Snapshot, run: Run) -> None:
    knowledge = load_knowledge(run.resolving)
    corrections = knowledge.corrections
    top = top_identities(snapshot, _CONSIDERED)
    identities = [Identity._make(map(row.get, Identity._fields)) for row in top]
    apart = [row for row in corrections.rows if row.action == "distinct"]
    declined = [pair for row in apart for pair in (row.name + row.to, row.to + row.name)]
    probable = probable_matches(snapshot, OF_EACH_KIND, declined)
    suggestions = suggest(identities, probable, knowledge.bases, corrections)
    snapshot.storage.write(
        f"{run_folder(snapshot, run.run_id)}/{SUGGESTIONS}", as_csv(as_rows(suggestions))
    )
    run.suggestions, run.top_identities = len(suggestions), top[:10]


def advise_editor(snapshot: Snapshot, run: Run) -> None:
    """Write the run's suggestions, and add to its warnings and gates."""
    write_suggestions(snapshot, run)
    corrections = load_knowledge(run.resolving).corrections
    if not corrections.rows:
        return

    merges = [row for row in corrections.lines if row.action == "merge"]
    run.gates += _ambiguities(
        run.resolving, merges, bearers_of(snapshot, {row.to for row in merges})
    )
    used = _applied(snapshot, corrections)
    unused = [row for row in corrections.lines if row.key not in used and row.action != "distinct"]
    run.warnings += [
        f"{_place(run.resolving, row)} matches nothing, or another row overrules it"
        for row in unused[:_LISTED_ROWS]
    ]
    if others := unused[_LISTED_ROWS:]:
        lines = ", ".join(str(corrections.lines[row]) for row in others[:_LISTED_ROWS])
        more = ", and so on" * (len(others) > _LISTED_ROWS)
        run.warnings.append(f"{len(others):,} more corrections match nothing: lines {lines}{more}")


def _applied(snapshot: Snapshot, corrections: Corrections) -> set[str]:
    """The keys of the file's rows that hold for something in the archive."""
    used = corrections_in_use(snapshot)
    edits = snapshot.manifest.identity_edits
    pinned = {key for row, key in corrections.pinned.items() if row.key in used}
    return used | pinned | {row.key for row in corrections.lines if [*row[:2], row.to] in edits}


def _place(resolving: Resolving, row: Correction) -> str:
    """The line, and not its names, which reports would keep after a takedown."""
    line = load_knowledge(resolving).corrections.lines[row]
    return f"corrections {resolving.corrections}:{line}: this {row.action}"


def _ambiguities(
    resolving: Resolving, rows: Sequence[Correction], bearers: Bearers
) -> Iterator[str]:
    for row in rows:
        if row.action != "merge" or row.label not in ("", "PER") or _is_self_merge(row):
            continue
        people = [each.identity for each in bearers[row.to] if not each.is_merged]
        if len(people := [each for each in people if each.label == "PER"]) > 1:
            listed = "".join(
                f"\n  {each.identity_id}  {each.name} (stories: {each.story_count:,})"
                for each in people[:_LISTED_BEARERS]
            )
            yield (
                f"{_place(resolving, row)} could mean {len(people)} people; "
                f"put the identity_id of one in `to`:{listed}"
            )


def _is_self_merge(row: Correction) -> bool:
    """Which joins all the bearers of a name."""
    return spelling_of(row.label, row.name).key == spelling_of(row.label, row.to).key


def _why_idle(row: Correction, bearers: Bearers) -> str | None:
    own = [each.identity for each in bearers[row.name] if row.label in ("", each.identity.label)]
    others = {each.identity.identity_id for each in bearers.get(row.to, ())}
    if not own or row.is_narrowed:
        return None
    if row.action == "merge" and len(own) == 1 and others == {own[0].identity_id}:
        return "they are one identity already"
    if row.action == "distinct" and not is_identity_id(row.name) and others == {own[0].identity_id}:
        return "they are one identity; `split` parts names"
    stated = {"rename": "name", "relabel": "label", "link": "kb_id"}.get(row.action)
    if stated and all(getattr(each, stated) == row.to for each in own):
        return f"that is its {stated} already"
    return None
