"""`python -m nerbeam.pipeline` is the `nerbeam` command."""

import sys

from .cli import main

sys.exit(main())
