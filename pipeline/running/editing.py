"""What a run tells the editor: which corrections matched nothing, and which might be next."""

from ...knowledge.identities.suggestions import Identity, as_csv, suggest
from ...store.identities.reading import corrections_in_use, top_identities
from ...store.snapshot import Snapshot
from ...transforms.resolving import load_knowledge
from .history import run_folder
from .run import Run

SUGGESTIONS = "suggestions.csv"
_CONSIDERED = 3000
_LISTED_ROWS = 20


def advise_editor(snapshot: Snapshot, run: Run) -> None:
    """Write the run's suggestions, and add to its warnings."""
    knowledge = load_knowledge(run.resolving)
    top = top_identities(snapshot, _CONSIDERED)
    identities = [Identity._make(map(row.get, Identity._fields)) for row in top]
    suggestions = suggest(identities, knowledge.bases, knowledge.corrections)
    snapshot.storage.write(f"{run_folder(snapshot, run.run_id)}/{SUGGESTIONS}", as_csv(suggestions))
    run.suggestions, run.top_identities = len(suggestions), top[:10]

    corrections = knowledge.corrections
    used = corrections_in_use(snapshot) if corrections.rows else set()
    unused = [row for row in corrections.rows if row.key not in used]
    run.warnings += [
        f"corrections {run.resolving.corrections}:{corrections.lines[row]}: `{row}` "
        "matches nothing, or another row overrules it"
        for row in unused[:_LISTED_ROWS]
    ]
    if others := [str(corrections.lines[row]) for row in unused[_LISTED_ROWS:]]:
        run.warnings.append(
            f"the corrections on these lines match nothing too: {', '.join(others)}"
        )
