"""`python -m nerbeam` is the `nerbeam` command."""

import sys

from .commands.cli import main

sys.exit(main())
