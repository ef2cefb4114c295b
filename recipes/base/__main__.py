import argparse
import csv
from pathlib import Path

from nerbeam.knowledge.base.bases import BUNDLED_FILE
from nerbeam.knowledge.base.index import write_index
from nerbeam.knowledge.base.wikidata.scratch import CLASSES_FILE

from .drafts import Drafts
from .extra import add_extra
from .listed import add_demonyms, add_lists
from .names import finished_items
from .organisations import add_brands, add_clubs, add_listed_companies, add_research_bodies
from .people import add_officeholders
from .places import add_cities, add_countries, add_regions, place_wikidata_items
from .vietnam import add_vietnam
from .wikidata import add_wikidata, class_names, ordinary_words

_LARGEST = 15_000_000
# A later step may rename, place or rank what an earlier one added.
_STEPS = (
    add_wikidata,
    add_extra,
    add_regions,
    add_countries,
    add_demonyms,
    place_wikidata_items,
    add_cities,
    add_vietnam,
    add_research_bodies,
    add_brands,
    add_clubs,
    add_officeholders,
    add_listed_companies,
    add_lists,
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.base")
    parser.add_argument("sources", type=Path, help="the folder that the base's README describes")
    args = parser.parse_args()
    drafts = Drafts(args.sources)
    for step in _STEPS:
        step(drafts)
    items = finished_items(drafts, ordinary_words(drafts))
    BUNDLED_FILE.unlink(missing_ok=True)
    write_index(items, BUNDLED_FILE).execute("VACUUM").connection.close()
    with CLASSES_FILE.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(class_names(drafts))
    size = BUNDLED_FILE.stat().st_size
    print(f"{len(items):,} items, {size:,} bytes")
    if size > _LARGEST:
        parser.exit(1, f"the base may have {_LARGEST:,} bytes at most\n")


main()
