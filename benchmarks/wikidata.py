"""Times `nerbeam kb` against the last release's, on a made-up dump of real entities' shape."""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from .release import release_tree
from .timing import race

_LANGUAGES = ["en", "vi", *(f"x{number}" for number in range(60))]
# Roughly as in Wikidata, where papers, stars and taxa outnumber all that the news names.
_CLASSES = {"Q13442814": 40, "Q523": 7, "Q16521": 4, "Q4167836": 5, "Q5": 11, "Q4830453": 1}


def _snak(rng: random.Random, name: str, item: str) -> dict[str, Any]:
    value = {"entity-type": "item", "numeric-id": int(item[1:]), "id": item}
    stated = {"datavalue": {"value": value, "type": "wikibase-entityid"}}
    return {"snaktype": "value", "property": name, "hash": rng.randbytes(20).hex(), **stated}


def _statement(rng: random.Random, name: str, item: str) -> dict[str, Any]:
    cited = {each: [_snak(rng, each, "Q5412157")] for each in ("P248", "P813")}
    return {
        "mainsnak": _snak(rng, name, item),
        "type": "statement",
        "id": rng.randbytes(16).hex(),
        "rank": "normal",
        "references": [{"snaks": cited, "snaks-order": [*cited]}],
    }


def entity(rng: random.Random, number: int) -> dict[str, Any]:
    """About 14 kB, as the real dump's mean is."""
    (kind,) = rng.choices([*_CLASSES], [*_CLASSES.values()])
    claims = {"P31": [_statement(rng, "P31", kind)]}
    for name in (f"P{each}" for each in rng.sample(range(1000, 3000), 14)):
        claims[name] = [_statement(rng, name, f"Q{rng.randrange(1, 10**8)}")]
    texts = {lang: {"language": lang, "value": f"Orla Venn {number}"} for lang in _LANGUAGES}
    return {
        "type": "item",
        "id": f"Q{900_000_000 + number}",
        "labels": dict([*texts.items()][: rng.randint(1, 8)]),
        "descriptions": dict([*texts.items()][: rng.randint(10, 60)]),
        "aliases": {},
        "claims": claims,
        "sitelinks": {"enwiki": {"site": "enwiki", "title": f"Orla Venn {number}", "badges": []}},
    }


def main(entities: int) -> None:
    with tempfile.TemporaryDirectory() as folder, release_tree() as released:
        dump, rng = Path(folder, "dump.json.gz"), random.Random(0)
        # Far more than the compressor's window, and quicker to make than new ones.
        lines = [json.dumps(entity(rng, n), separators=(",", ":")) for n in range(1000)]
        with gzip.open(dump, "wt", compresslevel=1) as file:
            for number in range(entities):
                own = lines[number % 1000].replace('"Q900000', f'"Q9{number // 1000:05}', 1)
                file.write(f"{',' if number else '['}\n{own}")
            file.write("\n]\n")

        def convert(cli: str, **environment: str) -> int:
            program = f"from nerbeam.{cli} import main; raise SystemExit(main())"
            command = [sys.executable, "-c", program, "kb", dump, "--output", "base.parquet"]
            env = os.environ | environment
            subprocess.run(command, env=env, cwd=folder, check=True, capture_output=True)
            return entities

        contenders = {
            "the release": lambda _: convert("pipeline.cli", PYTHONPATH=str(released.parent)),
            "this one": lambda _: convert("commands.cli"),
        }
        race(contenders, 1, "entities/s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=100_000)
    main(parser.parse_args().entities)
