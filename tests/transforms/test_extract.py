import runpy

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing import test_stream
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms.window import FixedWindows, TimestampedValue

from nerbeam.text.errors import UsageError
from nerbeam.transforms import Document, ExtractEntities
from tests.helpers import ROOT


def outcome(result):
    return result.document.doc_id, [each.text for each in result.mentions], result.error


def test_one_result_for_each_element(model):
    elements = [
        "Lan ở Huế",
        {"ID": "d", "Headline": "Vinh", "body": "Orla Venn"},
        Document(doc_id="boom", text="BOOM"),
        {"id": "e", "text": ""},
        7,
    ]
    expected = [
        ("", ["Lan", "Huế"], None),
        ("d", ["Vinh", "Orla Venn"], None),
        ("boom", [], "ValueError: boom"),
        ("e", [], "the text is empty"),
        ("", [], "expected a Document with text, a string or a dict, not int"),
    ]
    with beam.Pipeline("FnApiRunner") as pipeline:
        results = pipeline | beam.Create(elements) | ExtractEntities(model=model)
        assert_that(results | beam.Map(outcome), equal_to(expected))


def test_a_stream_keeps_its_timestamps_and_windows(model):
    def placed(result, at=beam.DoFn.TimestampParam, window=beam.DoFn.WindowParam):
        return result.mentions[0].text, int(at), int(window.start)

    stream = (
        test_stream.TestStream()
        .add_elements([TimestampedValue(*each) for each in [("Lan", 1), ("Vinh", 7), ("Huế", 12)]])
        .advance_watermark_to(20)
        .add_elements([TimestampedValue("Lisbon", 25)])
        .advance_watermark_to_infinity()
    )
    expected = [("Lan", 1, 0), ("Vinh", 7, 0), ("Huế", 12, 10), ("Lisbon", 25, 20)]
    with beam.Pipeline("BundleBasedDirectRunner", PipelineOptions([], streaming=True)) as pipeline:
        windowed = pipeline | stream | beam.WindowInto(FixedWindows(10))
        assert_that(windowed | ExtractEntities(model=model) | beam.Map(placed), equal_to(expected))


def test_settings_are_checked_at_construction(model):
    with pytest.raises(UsageError, match="no such folder"):
        ExtractEntities(model="./missing")
    with pytest.raises(ValueError, match="min_score"):
        ExtractEntities(model=model, min_score=2)


def test_the_example_with_the_bundled_model(capsys):
    runpy.run_path(str(ROOT / "examples/own_pipeline.py"), run_name="__main__")
    assert {"08:00 Huế 2", "09:00 Lisbon 1"} <= set(capsys.readouterr().out.splitlines())
