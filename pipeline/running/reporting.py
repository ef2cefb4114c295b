"""What a run needs of the HTML reports, which are written a folder further down."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...store.folder import Folder
from ...store.identities.reading import RunIdentities
from .summary import Summary


class Reports(NamedTuple):
    write: Callable[[Folder, Summary, Sequence[Summary], RunIdentities], None]
    renew: Callable[[Folder], None]
