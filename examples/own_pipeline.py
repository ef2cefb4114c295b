"""nerbeam inside your own Beam pipeline: counts the places named in each hour of a news feed."""

from datetime import datetime

import apache_beam as beam
from apache_beam.transforms.window import FixedWindows, TimestampedValue

from nerbeam.transforms import ExtractEntities

# In production this is an unbounded source, such as beam.io.ReadFromPubSub.
FEED = [
    {"date": "2026-03-02T08:10Z", "text": "Mưa lớn kéo dài ở Huế và Đà Nẵng."},
    {"date": "2026-03-02T08:40Z", "text": "Sáng nay, nước ở Huế đã bắt đầu rút."},
    {"date": "2026-03-02T09:05Z", "text": "The first ship left Lisbon this morning."},
]


def stamp(article):
    return TimestampedValue(article, datetime.fromisoformat(article["date"]).timestamp())


def places(extraction):
    return [mention.text for mention in extraction.mentions if mention.label == "LOC"]


def show(counted, window=beam.DoFn.WindowParam):
    print(f"{window.start.to_utc_datetime():%H:%M}", *counted)


if __name__ == "__main__":
    with beam.Pipeline("FnApiRunner") as pipeline:
        (
            pipeline
            | beam.Create(FEED)
            | beam.Map(stamp)
            | beam.WindowInto(FixedWindows(3600))
            | ExtractEntities(min_score=0.5)
            | beam.FlatMap(places)
            | beam.combiners.Count.PerElement()
            | beam.Map(show)
        )
