"""Sends a stream's articles to a folder, from which `nerbeam run INBOX --watch` takes them.

    python examples/stream.py INBOX [BEAM_FLAGS]

A few messages stand in for `ReadFromKafka(...)` or `ReadFromPubSub(...)`.
"""

import json
import sys

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from nerbeam.transforms import WriteArticles

ARTICLES = [
    {"id": "wire-100001", "date": "2026-03-02", "text": "Orla Venn flew to Lisbon on Monday."},
    {"id": "wire-100002", "date": "2026-03-02", "text": "Bà Nguyễn Thị Mận vừa đến Huế."},
]

if __name__ == "__main__":
    inbox, *flags = sys.argv[1:]
    # The first is delivered twice, as brokers may do.
    messages = [(b"key", json.dumps(each).encode()) for each in [*ARTICLES, ARTICLES[0]]]
    with beam.Pipeline(options=PipelineOptions(flags or ["--runner=FnApiRunner"])) as pipeline:
        pipeline | beam.Create(messages) | WriteArticles(inbox)
