"""Passes Beam's own flags through, and refuses those that nobody knows."""

import argparse
import re
import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from ..models.cores import usable_cores
from ..text.errors import UsageError
from ..text.interrupts import plain_interrupts

DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"
# `DirectRunner` would first try to download Prism; all of these mean our in-process engine.
_LOCAL_RUNNERS = {"direct", "fnapi", "switchingdirect", "bundlebaseddirect"}
_GPU_FLAG = re.compile(r"accelerator=|\bgpus?\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class BeamChoice:
    flags: tuple[str, ...] = ()
    runner: str | None = None
    """None for this machine."""
    workers: int | None = None
    """From `--direct_num_workers`."""

    @property
    def asks_for_gpus(self) -> bool:
        return bool(self.runner) and any(map(_GPU_FLAG.search, self.flags))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def parse_beam_flags(flags: Sequence[str]) -> BeamChoice:
    if not flags:
        return BeamChoice()
    from apache_beam.options import pipeline_options
    from apache_beam.runners.runner import create_runner

    if any("dask" in flag.lower() for flag in flags):
        try:
            import apache_beam.runners.dask.dask_runner  # noqa: F401  # declares the --dask_ flags
        except ImportError as error:
            raise UsageError("install nerbeam's `dask` extra to run on Dask") from error

    class Parser(_Parser, pipeline_options._BeamArgumentParser):
        pass

    parser = Parser(allow_abbrev=False, add_help=False, conflict_handler="resolve")
    for options in pipeline_options.PipelineOptions.__subclasses__():
        options._add_argparse_args(parser)
    stated, unknown = parser.parse_known_args(flags)
    if unknown:
        raise UsageError(f"neither nerbeam nor Beam knows {unknown[0]}; see --help")

    runner = stated.runner
    short = (runner or "direct").rpartition(".")[2].lower().removesuffix("runner")
    if short in _LOCAL_RUNNERS:
        workers = stated.direct_num_workers or usable_cores()
        return BeamChoice(flags=tuple(flags), workers=workers)
    runner = DASK_RUNNER if short == "dask" else runner
    try:
        create_runner(runner)
    except (ValueError, ImportError) as error:
        raise UsageError(f"--runner {runner} is unknown or not installed") from error
    if short == "dask" and not (stated.partition_size or stated.npartitions):
        flags = [*flags, "--dask_partition_size=1"]  # or up to 128 units go to one worker
    return BeamChoice(flags=tuple(flags), runner=runner)


def run_pipeline(choice: BeamChoice, build: Any) -> None:
    """Run the graph that `build(pipeline)` makes, and wait for its end."""
    with plain_interrupts(), ExitStack() as cleanup:
        _run(choice, build, cleanup)


def _run(choice: BeamChoice, build: Any, cleanup: ExitStack) -> None:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    if choice.runner:
        pipeline = beam.Pipeline(
            _cluster_runner(choice.runner, cleanup), PipelineOptions(list(choice.flags))
        )
    else:
        # Beam's own worker processes listen on every interface and hang when one dies.
        alone = {"direct_num_workers": 1, "direct_running_mode": "in_memory"}
        options = PipelineOptions(list(choice.flags), save_main_session=False, **alone)
        pipeline = beam.Pipeline(FnApiRunner(), options)
    build(pipeline)
    interrupt = signal.getsignal(signal.SIGINT)
    result = pipeline.run()
    try:
        # Beam's own handler stops the job server, after which the job cannot be cancelled.
        if signal.getsignal(signal.SIGINT) is not interrupt:
            signal.signal(signal.SIGINT, interrupt)
        result.wait_until_finish()
    except KeyboardInterrupt:
        with suppress(Exception):
            result.cancel()
        raise
    finally:
        if client := getattr(result, "client", None):  # Beam's Dask runner leaves it open
            cluster = client.cluster
            client.close()
            if cluster:
                cluster.close()


def _cluster_runner(name: str, cleanup: ExitStack) -> Any:
    """Flink's runner starts a Java job server for each pipeline, and would stop it only at exit."""
    from apache_beam.runners.runner import create_runner

    runner = create_runner(name)
    if new_server := getattr(runner, "default_job_server", None):

        def stopped_with_the_wave(options: Any) -> Any:
            server = new_server(options)
            cleanup.callback(server.stop)
            return server

        runner.default_job_server = stopped_with_the_wave
    return runner
