"""The share of BKEE's and M2E2's events that is found, of those whose subject is a named person.

Their arguments are phrases or head words, so a named person is one whom the tagger finds there.
"""

import argparse
from pathlib import Path

import nerbeam
from nerbeam.transforms import Extraction, Mention

from .labelled import Record, read_lines

# Our type for each of theirs, and the role of its subject.
_TYPES = {
    "arrest-jail": ("arrested", "Person"),
    "charge-indict": ("charged", "Defendant"),
    "sentence": ("sentenced", "Defendant"),
    "convict": ("sentenced", "Defendant"),
    "arquit": ("acquitted", "Defendant"),
    "fine": ("fined", "Entity"),
    "die": ("died", "Victim"),
    "meet": ("met", "Entity"),
    "start-position": ("appointed", "Person"),
    "elect": ("appointed", "Person"),
    "end-position": ("left", "Person"),
}


def judge(row: Record, found: Extraction) -> dict[tuple[str, str], bool]:
    """For each type and person of an article's gold, whether we have that event."""

    def name(mention: Mention) -> str:
        return mention.link.name if mention.link else mention.text

    people = [each for each in found.mentions if each.label == "PER" and each.parent is None]
    ours = {(each.type, name(each.subject)) for each in found.events}
    ours |= {("met", name(e.object)) for e in found.events if e.type == "met" and e.object}
    gold = set()
    for event in row["events"]:
        kind, role = _TYPES.get(event["type"].rpartition(":")[2].lower(), (None, None))
        for stated in (each for each in event["arguments"] if each["role"] == role):
            inside = (
                e for e in people if e.start_char < stated["end"] and stated["start"] < e.end_char
            )
            gold |= {(kind, name(each)) for each in inside}
    return {each: each in ours for each in gold}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    for path in parser.parse_args().files:
        rows = [row for row in read_lines(path) if row["events"]]
        results = nerbeam.extract({"text": row["text"], "lang": row["lang"]} for row in rows)
        judged = [hit for pair in zip(rows, results, strict=True) for hit in judge(*pair).values()]
        print(f"{path.name}: {sum(judged)} of {len(judged)}, {sum(judged) / len(judged):.1%}")
