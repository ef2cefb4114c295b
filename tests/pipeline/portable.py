"""Runs a command or script on Beam's portable job server, with a process for each worker."""

import os
import subprocess
import sys

from nerbeam.commands.cli import main
from nerbeam.pipeline.planning import plan
from tests import scripted  # noqa: F401  # registers its architecture
from tests.helpers import free_port

if __name__ == "__main__":
    print(os.getpid(), flush=True)
    # Beam starts its workers with the `python` of the PATH.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    plan.UNIT_BYTES, port = 1500, free_port()
    module = "apache_beam.runners.portability.local_job_service_main"
    server = subprocess.Popen([sys.executable, "-m", module, f"--port={port}"])
    flags = ["--runner=PortableRunner", f"--job_endpoint=localhost:{port}"]
    flags += ["--environment_type=LOOPBACK", "--experiments=use_loopback_process_worker"]
    try:
        if sys.argv[1].endswith(".py"):
            sys.exit(subprocess.run([sys.executable, *sys.argv[1:], *flags]).returncode)
        sys.exit(main([*sys.argv[1:], *flags]))
    finally:
        server.kill()
