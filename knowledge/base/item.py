"""What a knowledge base says about one thing."""

import re
from dataclasses import dataclass
from datetime import date

# The fame of a user's row that states none: the user listed it, so it is what its name means.
TRUSTED = 10.0
VIETNAM = "Q881"
# Starts the id of a bundled item for which the sources have none.
OWN_ID_PREFIX = "nb:"


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    kb_id: str
    label: str
    name: str
    kind: str | None = None
    """Finer than the label: `country`, `province`, `ward`, `company`, `club`, `politician`."""
    name_vi: str | None = None
    name_en: str | None = None
    aliases: tuple[str, ...] = ()
    short_names: tuple[str, ...] = ()
    """Names that other things share, such as `United`, and that link only with support."""
    demonyms: tuple[str, ...] = ()
    part_of: str | None = None
    """The `kb_id` of the place or body that holds it."""
    successor_id: str | None = None
    """The `kb_id` of what it was merged into."""
    country: str | None = None
    """The `kb_id` of its country."""
    fame: float = 0.0
    """How well known it is, from 0 for a village to 10 for a large country."""
    since: date | None = None
    until: date | None = None
    is_users: bool = False
    """Whether it comes from one of the user's files."""

    @property
    def is_team(self) -> bool:
        return bool(self.kind and self.kind.endswith("team"))

    def names(self) -> list[str]:
        """Every name by which it is found."""
        own = [self.name, self.name_vi, self.name_en, *self.aliases]
        return [name for name in dict.fromkeys([*own, *self.short_names, *self.demonyms]) if name]


def is_wikidata_id(kb_id: str | None) -> bool:
    return bool(re.fullmatch("Q[1-9][0-9]*", kb_id or ""))
