"""`nerbeam run` and `nerbeam resolve`, from their settings to their summaries."""

import logging
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import filterfalse

from ...evaluation.counts import Counts
from ...models.hardware import pick_device
from ...store.folder import Folder, open_for_writing
from ...store.identities.reading import identities_of_run
from ...store.lock import WATCHER, FolderBusy, hold, is_watched
from ...store.manifest import Manifest
from ...store.outdated import outdated_parts
from ...store.staging import Staging
from ...store.storage import Storage, absolute
from ...text.errors import UsageError, describe
from ...text.interrupts import is_interrupt, plain_interrupts
from ..planning.feeds import Poll, feed_addresses, is_feed, poll_feeds, source_of
from ..planning.inputs import Input, list_inputs
from ..planning.watch import FileWatch
from ..scoring.gold import failed_gate, label_warning
from ..scoring.nightly import GoldCheck
from ..scoring.predict import Cluster
from .differences import settings_warning
from .driver import Driver
from .editing import advise_editor
from .executors import choose_executor
from .history import drift_warnings, recent_runs, run_folder
from .reporting import Reports
from .resolver import resolve_again, resolving_for
from .run import Run
from .settings import ResolveSettings, RunSettings
from .summary import Summary, describe_resolving, describe_run, plural, summarize, write_summary
from .watching import watch

_log = logging.getLogger(__name__)


def run_night(settings: RunSettings, reports: Reports) -> bool:
    """Run once, or for as long as it watches. Returns whether the gates were passed."""
    storage, output = Storage(settings.beam.flags), absolute(settings.output)
    reading, tagging = settings.tag_pass.reading, settings.tag_pass.tagging
    watches = settings.settle_seconds is not None
    feeds = feed_addresses([*filter(is_feed, settings.inputs)], storage)
    paths = [*filterfalse(is_feed, settings.inputs)]
    find_inputs = partial(list_inputs, paths, storage, reading, output=output, may_be_empty=watches)
    # All that can make the call a wrong one comes before the folder is touched.
    inputs = find_inputs()
    # A cluster's driver may have no GPU, so the gold is tagged where the articles are.
    cluster = Cluster(settings.beam, Staging(storage, output)) if settings.beam.runner else None
    gold = GoldCheck(settings.gold, settings.labels, tagging, cluster) if settings.gold else None
    if settings.bases or settings.corrections:
        resolving_for(storage, None, settings)
    if tagging.runtime.device == "cuda" and not settings.beam.runner:
        pick_device("cuda")
    executor = choose_executor(settings.beam, settings.workers, settings.wave_units)
    finish = partial(_finish, settings=settings, gold=gold, reports=reports)

    def night(settled: Sequence[Input], polls: Sequence[Poll], is_first: bool) -> Manifest:
        with open_for_writing(storage, output, waits=True) as folder:
            reports.renew(folder)
            driver = Driver(folder, settings, executor)
            # An unchanged damaged file is tried again at the start, not with each arrival.
            run = driver.plan(settled, polls, retry=is_first)
            has_work = run.plan.tasks or run.plan.overwritten or is_first
            if has_work or outdated_parts(folder, run.resolving.resolve_id):
                finish(folder, driver, run)
            else:
                driver.execute(run)  # it only records which files were touched or renamed
            return folder.manifest

    with closing(executor):
        if settings.settle_seconds is not None:
            # An interrupt is the way to stop it.
            with hold(storage, output, WATCHER), suppress(KeyboardInterrupt), plain_interrupts():
                _log.info("watching %s", ", ".join([*paths, *map(source_of, feeds)]))
                files = FileWatch(find_inputs, settings.settle_seconds)
                watch(settings, storage, files, feeds, night)
            return True
        if is_watched(storage, output):
            raise FolderBusy(output)
        with open_for_writing(storage, output) as folder:
            reports.renew(folder)  # a takedown may have been interrupted
            polls = poll_feeds(feeds, {} if settings.reprocess else folder.manifest.feeds)
            driver = Driver(folder, settings, executor)
            run = driver.plan(inputs, polls)
            down = [each for each in polls if each.fault]
            run.warnings += [f"the feed {each.source} is down: {each.fault}" for each in down]
            run.gates += ["every feed is down"] * (bool(polls) and down == polls)
            return finish(folder, driver, run)


def resolve_folder(settings: ResolveSettings, reports: Reports) -> None:
    storage = Storage(settings.beam.flags)
    with (
        closing(choose_executor(settings.beam, settings.workers, settings.wave_units)) as executor,
        open_for_writing(storage, settings.output, create=False, waits=True) as folder,
    ):
        reports.renew(folder)
        run = resolve_again(folder, settings, executor)
        lines, warnings = describe_resolving(folder, run)
    print(lines)
    for warning in warnings:
        _log.warning("warning: %s", warning)
    if run.gates:
        raise UsageError("\n".join(run.gates))


def _finish(
    folder: Folder,
    driver: Driver,
    run: Run,
    *,
    settings: RunSettings,
    gold: GoldCheck | None,
    reports: Reports,
) -> bool:
    summarize_run = partial(
        summarize, folder, settings.tag_pass, run, max_rejects=settings.max_rejects
    )
    history = recent_runs(folder)

    def publish(summary: Summary) -> None:
        # The summary comes first: a takedown finds each report by it.
        write_summary(folder, summary)
        reports.write(folder, summary, history, run.identities)

    # Said before the work, so that there is time to stop it.
    if warning := settings_warning(folder, run.plan, settings.tag_pass):
        run.warnings.append(warning)
        _log.warning("warning: %s", warning)
    try:
        driver.execute(run)
        run.identities = identities_of_run(folder, run.run_id, run.parts)
        advise_editor(folder, run)
        metrics = gold and gold.write(folder, run_folder(folder, run.run_id))
    except BaseException as error:
        with suppress(Exception):  # on a full disk, the first error is the one to report
            cause = "interrupted" if is_interrupt(error) else describe(error)
            publish(summarize_run(error=cause))
        raise
    on_cpu = sum(count for where, count in run.tally.tagged_on.items() if where.startswith("cpu"))
    if on_cpu and settings.beam.runner and settings.tag_pass.tagging.runtime.device == "auto":
        run.warnings.append(
            f"the cluster tagged {plural(on_cpu, 'document')} on a CPU; "
            "--device cuda makes that an error, and --device cpu accepts it"
        )
    summary = summarize_run()
    summary["warnings"] += drift_warnings(summary, history)
    if metrics:
        summary["evaluation"] = {name: metrics[name] for name in Counts().scores()}
        summary["warnings"] += filter(None, [label_warning(metrics)])
        if gate := failed_gate(metrics, settings.min_f1):
            summary["failed_gates"].append(gate)
            summary["status"] = "gate_failed"
    publish(summary)
    print(describe_run(folder, run, summary), flush=True)
    for each in summary["warnings"]:
        if each != warning:
            _log.warning("warning: %s", each)
    for gate in summary["failed_gates"]:
        _log.error("failed: %s", next((own for own in run.gates if own.startswith(gate)), gate))
    if folder.manifest.unreported_since:
        with folder.commit(run.run_id) as change:
            change.note(unreported_since="", unreported_parts=[])
    return not summary["failed_gates"]
