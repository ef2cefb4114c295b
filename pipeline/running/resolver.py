"""Resolves the stored parts that are out of date, and settles the archive-wide tables."""

from collections.abc import Sequence

from ...store import ids
from ...store.folder import Folder
from ...store.identities.edits import PINS, IdentityEdits, as_pins, pin_rows, store_pins
from ...store.ingest import ingest_resolved
from ...store.outdated import note_corrections, outdated_documents, outdated_parts
from ...store.parts import note_failures, note_resolved, part_key
from ...store.rows import TAGGED_COLUMNS
from ...store.settling import is_settled, settle
from ...store.snapshot import Snapshot
from ...store.staging import ShardRange, Staging
from ...store.storage import Storage
from ...text.errors import NerbeamError
from ...transforms.resolving import choose_resolving, load_knowledge, with_pins
from ...transforms.settings import Resolving
from ...transforms.shards import PartUnit
from ..graph import ResolveGraph
from .editing import advise_editor, check_new_corrections
from .executors import Executor
from .progress import show_progress
from .run import Run
from .settings import ResolveSettings, RunSettings


def resolving_for(
    storage: Storage, folder: Snapshot | None, settings: ResolveSettings | None
) -> Resolving:
    """The files that were named, or else those that the folder remembers."""
    bases, corrections = (settings.bases, settings.corrections) if settings else (None, None)
    if folder:
        bases = folder.manifest.bases if bases is None else bases
        corrections = folder.manifest.corrections if corrections is None else corrections
    if isinstance(settings, RunSettings):
        gazetteers = settings.tag_pass.tagging.gazetteer_paths()
    else:  # the mentions keep their ids, so one that has gone is no reason to stop
        gazetteers = [*filter(storage.info, folder.manifest.gazetteers if folder else ())]
    resolving = choose_resolving(bases or (), corrections or None, gazetteers, storage)
    if not (folder and corrections):
        return resolving
    rows = load_knowledge(resolving).corrections
    return with_pins(resolving, as_pins(pin_rows(folder, rows, corrections)))


def resolve_again(folder: Folder, settings: ResolveSettings, executor: Executor) -> Run:
    """All that `nerbeam resolve` does to an open folder."""
    run_id = ids.new_run_id(folder.manifest.run_id)
    run = Run(run_id=run_id, resolving=resolving_for(folder.storage, folder, settings))
    run.warnings += check_new_corrections(folder, run.resolving)
    resolve_stored(folder, run, executor)
    settle_folder(folder, run)
    advise_editor(folder, run)
    return run


def resolve_stored(folder: Folder, run: Run, executor: Executor) -> None:
    resolving, manifest = run.resolving, folder.manifest
    resolve_id, corrected = resolving.resolve_id, load_knowledge(resolving).corrections.by_name_hash
    due = {
        part: outdated_documents(folder, part, resolve_id, corrected)
        for part in outdated_parts(folder, resolve_id)
    }
    untouched = [part for part, doc_keys in due.items() if doc_keys == []]
    files = list(resolving.bases), list(resolving.gazetteers), resolving.corrections
    are_known = not corrected or resolve_id.partition(":")[2] in manifest.corrected_names
    remembered = manifest.bases, manifest.gazetteers, manifest.corrections
    pins = pin_rows(folder, load_knowledge(resolving).corrections, resolving.corrections or "")
    if untouched or not are_known or files != remembered or not pins.equals(folder.read(PINS)):
        with folder.commit(run.run_id) as change:
            change.note(bases=files[0], gazetteers=files[1], corrections=files[2])
            for part in untouched:
                note_resolved(change, part, resolve_id)
                note_failures(change, part, failed=False)
            store_pins(change, pins)
            note_corrections(change, resolve_id, corrected)
    units = {part: _unit(folder, part, run, keys) for part, keys in due.items() if keys != []}
    if not units:
        return
    staging = Staging(folder.storage, folder.root)
    graph = ResolveGraph(staging=staging, resolving=resolving, run_id=run.run_id)
    sizes = {unit.key: unit.size for unit in units.values()}
    with show_progress(staging, sizes, "resolving") as show_finished:
        for wave in executor.run(graph, list(units.values())):
            keys = [unit.key for unit in wave]
            show_finished(keys)
            staged = finished_shards(staging, keys)
            with run.timing("commit"), folder.commit(run.run_id) as change:
                for part in (part for part, unit in units.items() if unit.key in staged):
                    own, doc_keys = staged[units[part].key], units[part].doc_keys
                    run.tally += ingest_resolved(change, staging, own, part, resolve_id, doc_keys)
                    run.resolved_documents += len(
                        doc_keys or change.read(part_key("documents", part), ["position"])
                    )
            staging.clear(set(keys))


def settle_folder(folder: Folder, run: Run) -> None:
    edits = IdentityEdits.of(load_knowledge(run.resolving).corrections)
    if not is_settled(folder, edits):
        with run.timing("entities"), folder.commit(run.run_id) as change:
            settle(change, edits)
        run.has_settled = True


def finished_shards(staging: Staging, keys: Sequence[str]) -> dict[str, list[ShardRange]]:
    staged = staging.survey()
    if not all(staged.get(key) and staged[key][-1].last for key in keys):
        raise workers_cannot_reach(staging)
    return {key: staged[key] for key in keys}


def workers_cannot_reach(staging: Staging) -> NerbeamError:
    return NerbeamError(
        f"the workers' results are not in {staging.root}; they must all see that folder"
    )


def _unit(folder: Snapshot, part: int, run: Run, doc_keys: list[str] | None) -> PartUnit:
    keys = {table: part_key(table, part) for table in TAGGED_COLUMNS}
    paths = {table: folder.path(key) for table, key in keys.items() if key in folder.manifest.files}
    documents = folder.storage.info(paths["documents"])
    size = documents.size if documents else 0
    return PartUnit(ids.digest(run.run_id, part), paths, size, doc_keys)
