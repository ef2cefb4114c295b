"""A commit: one numbered JSON file that names every live file of the folder."""

import json
import os
from dataclasses import dataclass, field, fields
from typing import Any

from ..text.errors import NerbeamError, UsageError
from .schemas import FORMAT_VERSION
from .storage import FileInfo, Storage

COMMITS = "_commits"
_LISTINGS = 10


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    folder_id: str = ""
    number: int = 0
    run_id: str = ""
    files: dict[str, str] = field(default_factory=dict)
    """Every live file, by a key `TABLE/NAME` that stays when the file is rewritten."""
    added: list[str] = field(default_factory=list)
    """The files that this commit wrote."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The columns that each table's files have."""
    roots: dict[str, str] = field(default_factory=dict)
    """Input folders, and the prefix that the sources under each one have."""
    last_part: int = 0
    last_part_bytes: int = 0
    arrivals: int = 0
    """How many sources have been committed, which orders the versions of an article."""
    on_duplicate: str = "keep"
    """The rule to which the documents were last brought."""
    feeds: dict[str, list[Any]] = field(default_factory=dict)
    """By source, what the server said of a feed that is now stored, and when to ask again."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each `config_id` stands for."""
    bases: list[str] = field(default_factory=list)
    gazetteers: list[str] = field(default_factory=list)
    """Those of the last run. They are bases too, so that the names that they list are shown."""
    corrections: str | None = None
    resolve_ids: dict[str, str] = field(default_factory=dict)
    """By part number, the settings with which the part was resolved."""
    corrected_names: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each corrections file that those settings name, its `outdated.CorrectedNames`."""
    failed_parts: list[int] = field(default_factory=list)
    """The parts that hold a document on which a rule failed."""
    identity_edits: list[list[str]] = field(default_factory=list)
    """The corrections between two `identity_id`s with which the archive was last settled."""
    unsettled_parts: list[int] = field(default_factory=list)
    """The parts that have changed since the archive-wide tables were brought up to date."""
    settled_run_id: str = ""
    """The last run that brought them up to date."""
    settled_rules: int = 0
    """The version of the rules by which it did so."""
    unreported_since: str = ""
    """The first run whose rejects have not been held against `--max-rejects`, if there is one."""
    unreported_parts: list[int] = field(default_factory=list)
    """The parts that hold the rows of that run and the later ones."""
    takedown_number: int = 0
    """The last commit that forgot a document. No earlier snapshot is kept."""
    reports_stale: bool = False
    """Whether reports may still quote a document that has been forgotten."""


def manifest_path(root: str, number: int) -> str:
    return f"{root}/{COMMITS}/{number:010d}.json"


def list_manifests(storage: Storage, root: str) -> dict[int, FileInfo]:
    """A disk is listed by names first, so a commit meanwhile can make the listing seem empty."""
    tries = _LISTINGS if os.path.isdir(f"{root}/{COMMITS}") else 1
    return next(filter(None, (_listed(storage, root) for _ in range(tries))), {})


def _listed(storage: Storage, root: str) -> dict[int, FileInfo]:
    named = ((each.path.rpartition("/")[2], each) for each in storage.files(f"{root}/{COMMITS}"))
    return {
        int(name.removesuffix(".json")): file
        for name, file in sorted(named)
        if name.endswith(".json") and name.removesuffix(".json").isdecimal()
    }


def read_manifest(storage: Storage, path: str) -> Manifest:
    try:
        stated = json.loads(storage.read(path))
        if stated["format_version"] > FORMAT_VERSION:
            root = path.rpartition(f"/{COMMITS}/")[0]
            raise UsageError(f"{root} was written by a newer nerbeam; upgrade to open it")
        known = {each.name for each in fields(Manifest)}
        return Manifest(**{name: value for name, value in stated.items() if name in known})
    except (ValueError, KeyError, TypeError) as error:
        raise NerbeamError(f"{path} is not a valid manifest: {error}") from error


def write_manifest(storage: Storage, root: str, manifest: Manifest) -> None:
    """Commit, unless another writer has got as far or further."""
    path = manifest_path(root, manifest.number)
    try:
        storage.write_if_absent(path, json.dumps(vars(manifest), indent=1).encode())
    except FileExistsError:
        raise taken_over(root) from None
    # A number is free again once its manifest has expired.
    if max(list_manifests(storage, root)) > manifest.number:
        raise taken_over(root)


def taken_over(root: str) -> NerbeamError:
    return NerbeamError(f"another nerbeam took {root} over while this one was stalled")
