"""Names the settings in which a run differs from those that stored rows were made with."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...store.snapshot import Snapshot
from ..graph import TagPass
from ..planning.plan import Plan
from .history import settings_of

# These hold digests, which would tell a reader nothing.
_FILES = {"models": "--model", "segmenters": "--segmenter", "gazetteer": "--gazetteer"}


def settings_warning(snapshot: Snapshot, plan: Plan, tag_pass: TagPass) -> str | None:
    if not plan.other_configs:
        return None
    now = json.loads(json.dumps(tag_pass.result_settings()))
    earlier = filter(None, (settings_of(snapshot, each) for each in sorted(plan.other_configs)))
    named = dict.fromkeys(each for old in earlier for each in differences(old, now))
    listed = "; ".join(named) or "other settings"
    if plan.stale:
        sources = f"{plan.stale:,} source{'' if plan.stale == 1 else 's'}"
        return f"{sources} stale ({listed}); --reprocess redoes them"
    return f"rows that were made with other settings are replaced ({listed})"


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    before, after = _by_flag(old), _by_flag(new)
    for flag in sorted(before.keys() | after.keys()):
        was, now = before.get(flag), after.get(flag)
        if was == now:
            continue
        if flag == "--rules":
            yield "they are from another version of nerbeam"
        elif flag in _FILES.values() and was and now:
            yield f"{flag} has changed"
        elif flag in (*_FILES.values(), "--skip-words"):
            yield f"{flag} was given, and now is not" if was else f"{flag} is new"
        else:
            yield f"{flag} was {_spelt(was)}, and now is {_spelt(now)}"


def _by_flag(settings: Mapping[str, Any]) -> dict[str, Any]:
    flags = {f"--{role}-field": name for role, name in settings.get("fields", {}).items()}
    flags["--skip-words"] = not settings.get("words", True)
    for name, value in settings.items():
        if name not in ("fields", "words", "on_duplicate"):
            flags[_FILES.get(name, f"--{name.replace('_', '-')}")] = value
    return {flag: value for flag, value in flags.items() if value}


def _spelt(value: Any) -> str:
    if value is None:
        return "not given"
    return ",".join(value) if isinstance(value, list) else str(value)
