"""Drives a folder through random nights, and holds it against one run on the right articles."""

import contextlib
import gzip
import io
import json
import os
import random
import shutil
from dataclasses import dataclass, field

from nerbeam.commands.cli import main
from tests import scripted
from tests.helpers import apply_changes, by_content, rows, write_jsonl
from tests.pipeline import crashing

NAMES = {
    "PER": ["Orla Venn", "Venn", "Lê Văn Mộc", "Mộc", "Lan", "O. Venn", "Olga Venn"],
    "LOC": ["Huế", "Hue", "thành phố Huế", "TP.HCM", "Thành phố Hồ Chí Minh", "Đà Nẵng", "Da Nang"],
    "ORG": ["Air Bay", "Ash Bank", "AB"],
}
SENTENCES = [
    "Orla Venn, chief executive of Air Bay (AB), flew to Da Nang.",
    "Air Bay has appointed Olga Venn as chief executive.",
    '"We will pay $3m for the ships," Venn said.',
    "Ash Bank (AB) opened in Hue.",
    "So AB grew by 5%.",
    "Ông Lê Văn Mộc rời thành phố Huế để vào TP.HCM.",
    "Bà Lan đã gặp ông Mộc ở Huế và Đà Nẵng.",
    "Trời mưa ở Thành phố Hồ Chí Minh và thành phố Huế.",
    "Tiền đạo Lê Văn Mộc ghi bàn.",
    "Bác sĩ Lê Văn Mộc bị bắt.",
    "Thủ tướng Lê Văn Mộc phát biểu.",
    "Then O. Venn left, and Olga Venn came.",
    "It was O. Venn who won.",
]
CORRECTIONS = [
    "merge,Ash Bank,ORG,Air Bay",
    "merge,Lan,PER,Lan Anh",
    "merge,Lê Văn Mộc,PER,Lê Văn Mộc",
    "split,Orla Venn,PER,,,flew",
    "drop,Huế,LOC,",
    "drop,Orla Venn,,,,ships",
    "drop-event,Lê Văn Mộc,,arrested,,Bác sĩ",
    "relabel,AB,ORG,MISC",
    "rename,Air Bay,ORG,Air Bay Ltd",
    "link,Olga Venn,PER,staff-7",
]
BROKEN = "no JSON here"


@dataclass(eq=False)
class File:
    name: str
    records: list = field(default_factory=list)


def content(name, records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    data = "".join(f"{line}\n" for line in lines).encode()
    return gzip.compress(data, mtime=0) if name.endswith(".gz") else data


class Nights:
    def __init__(self, seed, folder):
        self.rng = random.Random(seed)
        self.folder, self.news, self.out = folder, folder / "news", folder / "out"
        self.news.mkdir(parents=True)
        self.model = scripted.save(folder / "model", NAMES)
        # An article that has left its file cannot be tagged again with other settings.
        self.articles_may_leave, self.prunes = seed % 3 > 0, seed % 3 == 2
        self.patterns = ""
        self.files, self.touched = [], set()
        self.latest, self.stored, self.forgotten = {}, [], set()
        self.base, self.exported_until = {}, None
        self.serial = self.kills = 0
        self.corrections, self.published = set(), set()
        self.write_corrections()

    def night(self, *, most_kills, steps=120):
        """Each kill comes within `steps` changes to the disk of where the last run was killed."""
        changes = [self.add, self.edit, self.rename, self.compress, self.rotate, self.touch]
        changes += [self.write_slowly, self.take_down, self.delete, self.change_settings]
        changes += [self.correct, self.roll, self.redeliver] * 2
        for change in [self.add, *self.rng.choices(changes, k=4)][len(self.files) > 2 :]:
            change()
        for _ in range(self.rng.randint(0, most_kills)):
            if not self.kill(self.run_command(self.news, self.out), steps=steps):
                break
            if self.rng.random() < 0.3:
                self.export()
        if self.rng.random() < 0.8 or not self.stored:  # or the next night finds it unfinished
            self.finish()

    def finish(self):
        assert self.call(*self.run_command(self.news, self.out)) == 0
        self.touched.clear()
        present = {each["id"] for each in self.present()} if self.prunes else self.latest
        self.stored = [self.latest[own] for own in sorted(present) if own not in self.forgotten]
        self.export()
        self.check()

    def check(self):
        shutil.rmtree(fresh := self.folder / "fresh", ignore_errors=True)
        right = write_jsonl(self.folder / "right/all.jsonl", self.stored)
        assert self.call(*self.run_command(right, fresh)) == 0
        ours, expected = by_content(self.out), by_content(fresh)
        for table in expected:
            assert ours[table] == expected[table], table
        self.check_ids()
        assert self.base == apply_changes({}, self.exported())
        assert not [*self.out.glob("_staging/*")]

    def check_ids(self):
        merged_into = {
            row["identity_id"]: row["merged_into"] for row in rows(self.out, "identities")
        }
        assert len(merged_into) == len(rows(self.out, "identities"))
        assert self.published <= set(merged_into), "a published id has gone"
        assert not any(merged_into[heir] for heir in merged_into.values() if heir)
        self.published = set(merged_into)

    def run_command(self, news, out):
        flags = ["--model", self.model, "--skip-words", "--patterns", self.patterns, "--reprocess"]
        flags += ["--corrections", self.folder / "corrections.csv", *["--prune"] * self.prunes]
        return ["run", news, "--output", out, "--commit-every", 0, "--max-rejects", 1, *flags]

    def call(self, *args):
        with contextlib.redirect_stdout(io.StringIO()) as printed, crashing.small_sizes():
            status = main([*map(str, args)])
        self.printed = printed.getvalue()
        return status

    def kill(self, command, *, steps):
        status = crashing.run(command, self.out, fatal_step=self.rng.randrange(steps))
        assert status in (0, 3, crashing.KILLED)
        self.kills += status == crashing.KILLED
        return status == crashing.KILLED

    def exported(self, *flags):
        assert self.call("export", self.out, "--to", self.folder / "kb.jsonl", *flags) == 0
        return self.folder / "kb.jsonl"

    def export(self, *, whole=False):
        if any(self.out.glob("_commits/*.json")):
            since = ["--since", self.exported_until] if self.exported_until and not whole else []
            self.base = apply_changes(self.base if since else {}, self.exported(*since))
            if self.printed.startswith("Exported"):
                self.exported_until = self.printed.split()[-1]

    def number(self):
        self.serial += 1
        return self.serial

    def present(self):
        return [each for file in self.files for each in file.records if each != BROKEN]

    def record(self, earlier=None):
        """A new article, or a later version of one that some file holds."""
        rng, number = self.rng, self.number()
        if not earlier and rng.random() < 0.1:
            return BROKEN
        if not earlier and self.present() and rng.random() < 0.2:
            earlier = rng.choice(self.present())
        own = earlier["id"] if earlier else f"item-{100_000 + number}"
        text = " ".join(rng.sample(SENTENCES, rng.randint(1, 2)))
        if int(own[-6:]) % 3:  # otherwise it may be a reprint
            text += f" Item {own[-6:]}."
        record = {"id": own, "url": f"https://example.org/{own}", "text": text}
        record |= {
            "lang": "en" if text.isascii() else "vi",
            "date": 1_700_000_000 + 40_000 * number,
        }
        self.latest[own] = record
        return record

    def write(self, file):
        (self.news / file.name).write_bytes(content(file.name, file.records))

    def pick(self):
        """So that a finished run sees every record, a file changes once between two."""
        if untouched := [file for file in self.files if file not in self.touched]:
            self.touched.add(file := self.rng.choice(untouched))
            return file
        return None

    def add(self, name=None, records=()):
        file = File(name or f"f{self.number()}.jsonl{self.rng.choice(['', '', '.gz'])}", [*records])
        while len(file.records) < self.rng.choice([1, 3, 12]) or file.records[-1] == BROKEN:
            file.records.append(self.record())
        self.files.append(file)
        self.touched.add(file)
        self.write(file)
        return file

    def redeliver(self):
        present = self.present()
        self.add(records=[*self.rng.sample(present, min(len(present), 4)), self.record()])

    def edit(self):
        if file := self.pick():
            at = self.rng.randrange(len(file.records))
            earlier = file.records[at]
            file.records[at] = self.record(None if earlier == BROKEN else earlier)
            self.write(file)

    def roll(self):
        if file := self.pick():
            dropped = self.rng.randint(0, 3) * self.articles_may_leave
            file.records = [*file.records[dropped:], self.record(), self.record()]
            self.write(file)

    def move(self, file, name):
        os.rename(self.news / file.name, self.news / name)
        file.name = name

    def rename(self):
        if file := self.pick():
            self.move(file, f"f{self.number()}.{file.name.partition('.')[2]}")

    def rotate(self):
        if file := self.pick():
            name = file.name
            self.move(file, f"f{self.number()}.{name.partition('.')[2]}")
            self.add(name)

    def compress(self):
        if file := self.pick():
            self.move(file, file.name[:-3] if file.name.endswith(".gz") else f"{file.name}.gz")
            self.write(file)

    def touch(self):
        if file := self.pick():
            os.utime(self.news / file.name, (1, 1))

    def write_slowly(self):
        """A run meets the file half written. With `--prune`, that would delete its other half."""
        file = self.add() if self.prunes or self.rng.random() < 0.5 else self.pick()
        if file:
            file.records.append(self.record())
            whole = content(file.name, file.records)
            (self.news / file.name).write_bytes(whole[: self.rng.randrange(10, len(whole))])
            command = self.run_command(self.news, self.out)
            self.kill([each for each in command if each != "--prune"], steps=400)
            self.write(file)

    def take_down(self):
        if unique := [each["id"] for each in self.stored if "Item" in each["text"]]:
            self.forgotten.add(doc_id := self.rng.choice(unique))
            command = ["forget", self.out, "--doc-id", doc_id, "--block-ahead"]
            self.kill(command, steps=40)
            assert self.call(*command) == 0

    def delete(self):
        if self.articles_may_leave and (file := self.pick()):
            (self.news / file.name).unlink()
            self.files.remove(file)

    def change_settings(self):
        if not self.articles_may_leave:
            self.patterns = "" if self.patterns else "CUR,PCT"

    def write_corrections(self):
        lines = ["action,name,label,to,doc_id,context", *sorted(self.corrections)]
        (self.folder / "corrections.csv").write_text("\n".join(lines), encoding="utf-8")

    def correct(self):
        """Rows come and go. A `resolve` may be cut short, and its half-done work be exported."""
        self.corrections ^= set(self.rng.sample(CORRECTIONS, 2))
        self.write_corrections()
        if self.exported_until and self.rng.random() < 0.5:
            self.kill(["resolve", self.out], steps=60)
            self.export(whole=self.rng.random() < 0.5)
