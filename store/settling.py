"""Brings the archive-wide tables up to date with the parts."""

from .change import Change
from .entities import update_entities
from .identities.edits import IdentityEdits
from .identities.settling import settle_identities
from .snapshot import Snapshot
from .tenures import update_tenures

# Raise this when the archive-wide rules change: each folder then works its tables out anew.
SETTLING_RULES = 3


def is_settled(snapshot: Snapshot, edits: IdentityEdits) -> bool:
    manifest = snapshot.manifest
    has_old_rules = manifest.last_part and manifest.settled_rules != SETTLING_RULES
    return not (manifest.unsettled_parts or has_old_rules or edits.pairs != manifest.identity_edits)


def settle(change: Change, edits: IdentityEdits | None = None) -> None:
    """Without `edits`, those of the last time hold."""
    edits = edits or IdentityEdits(change.manifest.identity_edits)
    everything = change.manifest.settled_rules != SETTLING_RULES
    edited = edits.ends.items() ^ IdentityEdits(change.manifest.identity_edits).ends.items()
    settle_identities(change, edits, everything=everything)
    update_tenures(change, edits.ends, [own for own, _ in edited], everything=everything)
    update_entities(change, everything=everything)
    change.note(
        unsettled_parts=[], settled_run_id=change.manifest.run_id, settled_rules=SETTLING_RULES
    )
