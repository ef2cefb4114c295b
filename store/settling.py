"""Brings the archive-wide tables up to date with the parts."""

from .change import Change
from .entities import update_entities
from .identities.settling import settle_identities
from .snapshot import Snapshot

# Raise this when the archive-wide rules change: each folder then works its tables out anew.
SETTLING_RULES = 3


def is_settled(snapshot: Snapshot) -> bool:
    manifest = snapshot.manifest
    has_old_rules = manifest.last_part and manifest.settled_rules != SETTLING_RULES
    return not (manifest.unsettled_parts or has_old_rules)


def settle(change: Change) -> None:
    everything = change.manifest.settled_rules != SETTLING_RULES
    settle_identities(change, everything=everything)
    update_entities(change, everything=everything)
    change.note(
        unsettled_parts=[], settled_run_id=change.manifest.run_id, settled_rules=SETTLING_RULES
    )
