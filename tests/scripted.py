"""A tagger that knows a few names by heart. `python -m tests.scripted` is `nerbeam` with it."""

import json
import os
import signal
import sys
import time
from pathlib import Path

from nerbeam.commands.cli import main
from nerbeam.models.loading import ARCHITECTURES
from nerbeam.text.records import Span

ARCHITECTURES["scripted"] = "tests.scripted"

NAMES = {
    "PER": ["Lan", "Orla Venn", "Venn", "Lê Văn Mộc", "Mộc", "Nguyễn Thị Mận", "Nguyễn Thị Qui"],
    "LOC": ["Huế", "Vinh", "Lisbon", "Hà Nội", "Hải Phòng", "Thanh Hoá", "Thanh Hóa"],
    "ORG": ["Đại học Y Hà Nội"],
}


def save(folder, names=NAMES):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "nerbeam.json").write_text('{"arch": "scripted"}')
    (folder / "names.json").write_text(json.dumps(names))
    return folder


def check(folder):
    return False


def load(folder, runtime):
    with (folder / "loads.log").open("a") as log:
        log.write(f"{os.getpid()}\n")
    return Scripted(folder)


class Scripted:
    """Raises on BOOM, dawdles on SLOW, and kills its process on FATAL, or once on DIE."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.names = {}
        for label, names in json.loads((folder / "names.json").read_text()).items():
            for name in sorted(names, key=len, reverse=True):
                tokens = name.replace(".", " . ").split()
                self.names.setdefault(tokens[0], []).append((tokens, label))

    def tag(self, documents):
        return [[self.spans(each.tokens) for each in document] for document in documents]

    def spans(self, tokens):
        if "BOOM" in tokens:
            raise ValueError("boom")
        if "SLOW" in tokens:
            (self.folder / "dawdled").touch()
            time.sleep(0.3)
        if "FATAL" in tokens or ("DIE" in tokens and not (self.folder / "died").exists()):
            (self.folder / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        spans = []
        for start, token in enumerate(tokens):
            for name, label in self.names.get(token, ()):
                span = Span(start, start + len(name), label, 0.5 + 0.1 * min(len(name), 5))
                inside = spans and spans[-1].label == label and spans[-1].contains(span)
                if tokens[start : span.end] == name and not inside:
                    spans.append(span)
        return spans


if __name__ == "__main__":
    sys.exit(main())
