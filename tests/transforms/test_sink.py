import json
from datetime import UTC, datetime

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.test_stream import TestStream as Stream

from nerbeam.transforms import Document, WriteArticles
from tests.helpers import articles, by_content, column, write_jsonl


def test_a_stream_ends_in_the_same_tables_as_a_file(run, tmp_path, out):
    records = articles(3)
    first, second, third = records
    stream = (
        Stream()
        .add_elements([json.dumps(first).encode(), json.dumps(second, indent=2).encode()])
        .advance_watermark_to(10)
        .add_elements([json.dumps(first).encode(), b"no JSON"])
        .advance_watermark_to_infinity()
    )
    options = PipelineOptions(streaming=True, runner="BundleBasedDirectRunner")
    with beam.Pipeline(options=options) as pipeline:
        pipeline | stream | WriteArticles(tmp_path / "inbox")
    with beam.Pipeline(runner="FnApiRunner") as pipeline:
        document = Document(
            doc_id=third["id"],
            text=third["text"],
            lang="en",
            published=datetime(2026, 3, 2, tzinfo=UTC),
        )
        pipeline | beam.Create([document, second]) | WriteArticles(tmp_path / "inbox")
    assert run(tmp_path / "inbox", "--max-rejects", 1) == 0
    assert run(write_jsonl(tmp_path / "a.jsonl", records), output=tmp_path / "clean") == 0
    assert by_content(out) == by_content(tmp_path / "clean")
    assert column(out, "rejects", "stage") == ["read"]
