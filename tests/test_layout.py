import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT

FOLDERS = """text formats knowledge evaluation labelling store queries models transforms pipeline
web commands""".split()
NEVER_IMPORTS = dict.fromkeys(FOLDERS[:7], ("apache_beam", "torch")) | {"models": ("apache_beam",)}
STORAGE_ONLY = (
    "apache_beam.io.filesystem",
    "apache_beam.io.filesystems",
    "apache_beam.io.gcp.gcsio",
    "apache_beam.io.aws.s3io",
    "apache_beam.options.pipeline_options",
)


def imports(path):
    package = ["nerbeam", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            yield ".".join(base + ([node.module] if node.module else []))


@pytest.mark.parametrize("folder", FOLDERS)
def test_packages_import_only_downwards(folder):
    found = {name for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    ours = {name.split(".")[1] for name in found if name.startswith("nerbeam.")}
    assert ours <= set(FOLDERS[: FOLDERS.index(folder) + 1])
    banned = {name for name in found if name.startswith(NEVER_IMPORTS.get(folder, ()))}
    assert banned <= set(STORAGE_ONLY if folder == "store" else ())


@pytest.mark.parametrize("folder", FOLDERS)
def test_subfolders_import_in_no_circle(folder):
    inner = [each.parent for each in (ROOT / folder).glob("*/__init__.py")]
    needs = {
        own.name: {
            other.name
            for path in own.rglob("*.py")
            for name in imports(path)
            for other in inner
            if other != own and f"{name}.".startswith(f"nerbeam.{folder}.{other.name}.")
        }
        for own in inner
    }
    assert set(TopologicalSorter(needs).static_order()) == set(needs)


@pytest.mark.parametrize(
    ("args", "spared"),
    [
        (["--help"], ["numpy", "pyarrow", "apache_beam", "torch"]),
        (
            ["run", ROOT / "examples/articles/en.jsonl", "--output", "out", "--device", "cpu"],
            ["torch"],
        ),
        (["tag", "--device", "cpu", "Bà Lan đến Huế."], ["apache_beam", "torch", "underthesea"]),
    ],
)
def test_quick_commands_import_nothing_slow(args, spared, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "nerbeam", *args]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "nerbeam.commands.cli" in imported
    assert imported.isdisjoint(spared)
