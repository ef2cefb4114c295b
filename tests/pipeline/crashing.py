"""Runs a command in a process that dies at its Nth change to the disk."""

import io
import itertools
import multiprocessing
import os
import signal
from contextlib import contextmanager, redirect_stdout
from unittest.mock import patch

import nerbeam.pipeline.running.night
import nerbeam.transforms.inference  # imported once, before the forks
import nerbeam.transforms.stages  # noqa: F401
from nerbeam.commands.cli import main
from nerbeam.pipeline.planning import plan
from nerbeam.store import parts
from nerbeam.transforms import reading
from tests import scripted  # noqa: F401  # registers its architecture

KILLED = -signal.SIGKILL


@contextmanager
def small_sizes():
    """So that a few articles make several units, shards and parts."""
    with (
        patch.object(plan, "UNIT_BYTES", 600),
        patch.object(reading, "SHARD_RECORDS", 4),
        patch.multiple(parts, PART_BYTES=16000, SMALL_PART_BYTES=6000),
    ):
        yield


def _child(args, output, fatal_step, log):
    steps = itertools.count()

    def fatal(function):
        def guarded(*paths, **options):
            if str(paths[-1]).startswith(output) and os.path.exists(paths[0]):
                with open(log, "a") as file:
                    file.write(f"{function.__name__} {os.path.relpath(paths[-1], output)}\n")
                if next(steps) == fatal_step:
                    os.kill(os.getpid(), signal.SIGKILL)
            return function(*paths, **options)

        return guarded

    os.replace, os.unlink, os.link = map(fatal, [os.replace, os.unlink, os.link])
    with small_sizes(), redirect_stdout(io.StringIO()):
        os._exit(main(args))


def run(args, output, fatal_step=None, log=os.devnull):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    child = context.Process(target=_child, args=([*map(str, args)], str(output), fatal_step, log))
    child.start()
    child.join()
    return child.exitcode
