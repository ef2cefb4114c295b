"""These values are part of the output format. The recipes are those of docs/tables.md."""

import hashlib

from nerbeam.store import ids
from nerbeam.text.records import Document


def by_recipe(*parts):
    return hashlib.sha256("\x1f".join(parts).encode()).hexdigest()[:32]


def test_vectors():
    key = ids.doc_key(Document(text="Bà Lan ở Huế.", title="Tin", source="a.jsonl", position=1))
    assert key == by_recipe(
        "document", "a.jsonl", "1", by_recipe("Tin"), by_recipe("Bà Lan ở Huế.")
    )
    assert key == "dd81b0d5c117dec0b6a5713b16e66168"
    mention = ids.mention_id(key, "text", 9, 12, "LOC")
    assert (
        mention
        == by_recipe("mention", key, "text", "9", "12", "LOC")
        == "eb034443e84c9f6b43a96a1c0b6767fd"
    )
    entity = ids.entity_id("LOC", "THANH  HOÁ")
    assert entity == by_recipe("entity", "LOC", "thanh hóa") == "3594e38f7b8faafe1063b0d7dd0b1473"
    config = ids.config_id({"words": True, "unset": None})
    assert config == by_recipe("config", '{"words": true}') == "19b077c2900541b1e1bbc8f73e25f0ed"


def test_tones_and_labels_keep_names_apart():
    names = [("PER", "Hùng"), ("PER", "Hưng"), ("PER", "Hung"), ("LOC", "Hùng")]
    assert len({ids.entity_id(*name) for name in names}) == 4


def test_run_ids_sort_by_time_even_if_the_clock_goes_back():
    assert ids.new_run_id("29990101T000000000000Z") == "29990101T000000000001Z"
