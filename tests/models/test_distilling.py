"""Teachers, early exits and the view of capitals."""

import itertools
import json
import shutil

import numpy as np
import pytest
import transformers
from safetensors.numpy import load_file

from nerbeam.commands.cli import main
from nerbeam.models.checkpoints import BUNDLED_FOLDER
from nerbeam.models.decoding.chances import chances_by_label, spread_over_tokens
from nerbeam.models.tagger import Runtime
from nerbeam.models.training.corpus import Labelled, unlabelled_articles
from nerbeam.models.training.shaping import keep_layers
from nerbeam.models.training.student import Student
from nerbeam.models.training.targets import Labels
from nerbeam.models.transformer import loading
from nerbeam.models.transformer.exits import Stopping, Survivors
from nerbeam.models.transformer.pieces import PieceEncoder
from nerbeam.models.transformer.windows import CAPITALS
from nerbeam.text.records import Document, Span
from tests.helpers import gold_document, write_jsonl
from tests.models import tiny
from tests.models.test_encoders import CUDA

PEOPLE, PLACES = ["Orla Venn", "Bo", "Ida"], ["Hue", "Vinh"]
FORMS = ["so then we met {} near {} at ten", "{} saw {}", "it rained on {1} and on {0} too"]
QUICK = ["--learning-rate", 0.01, "--batch-pieces", 256, "--device", "cpu"]


def texts(people=PEOPLE, places=PLACES):
    return [form.format(*names) for form in FORMS for names in itertools.product(people, places)]


def train(*args):
    return main(["train", *map(str, args)])


def found(tag_with, model, text):
    return [(each.text, each.label) for each in tag_with(model, text)]


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A teacher, and a student of it that has exits and has seen no gold."""
    folder = tmp_path_factory.mktemp("school")
    marked = texts([f"[{each}|PER]" for each in PEOPLE], [f"[{each}|LOC]" for each in PLACES])
    gold = write_jsonl(folder / "gold.jsonl", [gold_document(each, lang="en") for each in marked])
    news = write_jsonl(folder / "news.jsonl", [{"text": each, "lang": "en"} for each in texts()])
    base = tiny.save(folder / "base")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NERBEAM_CACHE", str(folder / "cache"))
        assert not train(
            gold, "--base", base, *QUICK, "--epochs", 60, "--output", folder / "teacher"
        )
        taught = ["--teacher", folder / "teacher", "--unlabelled", news]
        taught += ["--exit-doubt", 0.05, "--exit-neighbours", 1, "--epochs", 30, *QUICK]
        assert not train(*taught, "--output", folder / "student")
    return folder


def test_a_model_is_sped_up_without_labels(school, tag_with, monkeypatch):
    going_on, read = [], Survivors.read

    def noted(self, logits, stopping):
        rows = read(self, logits, stopping)
        going_on.append(len(rows) / len(logits))
        return rows

    monkeypatch.setattr(Survivors, "read", noted)
    text = "so then we met Ida near Vinh at ten"
    assert found(tag_with, school / "student", text) == [("Ida", "PER"), ("Vinh", "LOC")]
    assert 0 < going_on[-2] < 0.8


@pytest.mark.parametrize(
    ("device", "precision"),
    [("cpu", "int8"), ("cpu", "fp32"), pytest.param("cuda", "auto", marks=CUDA)],
)
def test_with_exits_a_result_does_not_depend_on_its_batch(school, device, precision):
    tagger = loading.load(school / "student", Runtime(device=device, precision=precision))
    assert not tagger.runs_on.endswith("general")
    sentences = [each.split() for each in [*texts(), "so then", "Bo"]]
    alone = np.concatenate([tagger._logits([[each]]) for each in sentences])
    tolerance = {"int8": 0, "fp32": 1e-4, "auto": 0.05}[precision]
    np.testing.assert_allclose(
        tagger._logits([[each] for each in sentences]), alone, atol=tolerance, rtol=0
    )


def test_a_small_student_runs_as_it_was_trained(school, tmp_path, monkeypatch):
    students, loss = [], Student.loss
    monkeypatch.setattr(Student, "loss", lambda *args: students.append(args[0]) or loss(*args))
    monkeypatch.setattr("nerbeam.models.training.student.has_fast_bfloat16", lambda _: False)
    flags = ["--base", school / "teacher", "--unlabelled", school / "news.jsonl", "--augment"]
    flags += ["--width", 16, "--capitals", "--exit-doubt", 0.2, "--epochs", 3]
    assert not train(*flags, *QUICK, "--output", tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["hidden_size"] == 16
    tagger = loading.load(tmp_path, Runtime(device="cpu", precision="fp32"))
    sentences = [each.split() for each in [*texts(), "WE MET BO near HUE"]]
    run = tagger._logits([sentences])
    tagger._encoder = students[0]
    np.testing.assert_allclose(run, tagger._logits([sentences]), atol=1e-3)


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ([], "LOC PER TIME"),
        (["--only-gold-labels"], "TIME"),
        (["--map-label", "loc=O"], "PER TIME"),
    ],
)
def test_a_base_keeps_its_labels_unless_told_otherwise(school, tmp_path, tag_with, flags, labels):
    marked = [each.removesuffix(" at ten") + " at [ten|TIME]" for each in texts()]
    marked = [gold_document(each, lang="en") for each in marked]
    gold, model = write_jsonl(tmp_path / "time.jsonl", marked), tmp_path / "model"
    assert not train(
        gold, "--base", school / "teacher", *QUICK, "--epochs", 30, *flags, "--output", model
    )
    names = found(tag_with, model, "so then we met Ida near Vinh at ten")
    assert sorted(label for _, label in names) == labels.split()


def test_a_doubt_of_zero_overrides_the_bases(school, tmp_path):
    flags = ["--teacher", school / "student", "--unlabelled", school / "news.jsonl"]
    assert not train(*flags, "--exit-doubt", 0, "--output", tmp_path)
    info = json.loads((tmp_path / "nerbeam.json").read_text())
    assert (info["exit_doubt"], info["exit_neighbours"]) == (0, 1)


def test_by_default_speeding_up_only_adds_exits(school, tmp_path, tag_with):
    teacher, news = school / "teacher", school / "news.jsonl"
    assert not train("--teacher", teacher, "--unlabelled", news, "--output", tmp_path)
    before, after = (load_file(each / "model.safetensors") for each in (teacher, tmp_path))
    assert all((before[name] == after[name]).all() for name in before)
    assert (tmp_path / "exits.safetensors").exists()
    assert found(tag_with, tmp_path, "Bo saw Hue") == [("Bo", "PER"), ("Hue", "LOC")]


def test_speeding_up_a_model_of_another_scheme(school, tmp_path, tag_with):
    """With its two roles swapped, the teacher opens each name with `I-`, as IOB1 does."""
    teacher = shutil.copytree(school / "teacher", tmp_path / "iob1")
    config = json.loads((teacher / "config.json").read_text())
    config["id2label"] = dict(enumerate(["O", "I-LOC", "B-LOC", "I-PER", "B-PER"]))
    (teacher / "config.json").write_text(json.dumps(config))
    (teacher / "nerbeam.json").write_text('{"format_version": 1, "scheme": "iob1"}')
    output = tmp_path / "quick"
    assert not train(
        "--teacher", teacher, "--unlabelled", school / "news.jsonl", "--output", output
    )
    for model in (teacher, output):
        assert found(tag_with, model, "Bo saw Hue") == [("Bo", "PER"), ("Hue", "LOC")]


def test_wrong_calls_say_what_is_missing(school, tmp_path, capsys):
    news = ["--unlabelled", school / "news.jsonl", "--output", tmp_path / "model"]
    plain = tiny.save(tmp_path / "plain", tags=["LABEL_0", "LABEL_1"])
    for flags, message in [
        (news[2:], "give gold files"),
        ([*news, "--base", plain], "needs a --teacher"),
        ([*news, "--teacher", plain], "must be a transformer that tags names"),
        ([*news, "--arch", "crf"], "--unlabelled is not for"),
        ([*news, "--teacher", school / "teacher", "--width", 24], "a multiple of 16"),
    ]:
        assert train(*flags) == 2
        assert message in capsys.readouterr().err


@pytest.mark.parametrize(("had_exits", "kept"), [(False, [0, 2, 4]), (True, [0, 1, 2])])
def test_fewer_layers_are_the_first_ones_if_exits_trained_them(had_exits, kept):
    sizes = {"vocab_size": 8, "hidden_size": 12, "intermediate_size": 8, "num_hidden_layers": 5}
    model = transformers.BertForTokenClassification(transformers.BertConfig(**sizes))
    layers = [*model.bert.encoder.layer]
    keep_layers(model, 3, first=had_exits)
    assert [*map(layers.index, model.bert.encoder.layer)] == kept


def test_an_unsure_piece_keeps_its_neighbours_and_its_frame_going():
    stopping = Stopping(plain_doubt=0.01, name_doubt=0, neighbours=2, outer_tags=2)
    logits = {".": [9, 0], "?": [1, 0], "N": [0, 9]}
    survivors = Survivors([10, 4, 5])

    def read(marks):
        survivors.read(np.array([logits[each] for each in marks], np.float32), stopping)
        return survivors.rows.tolist(), survivors.lengths.tolist()

    assert read("........?." + "?..?" + ".N...") == ([0, 6, 7, 8, 9, 14, 15, 16, 17, 18], [5, 5])
    assert read(".?..." + ".....") == ([0, 6, 7, 8, 9], [5])
    assert survivors.logits[[1, 6, 15]].tolist() == [logits["."], logits["?"], logits["."]]


def test_capitals_are_read_in_their_usual_case():
    plain, marking = (
        PieceEncoder.from_file(BUNDLED_FOLDER / "tokenizer.json", marks_capitals=each)
        for each in (False, True)
    )
    usual = plain.encode(["thăm", "London", "UBND"])
    expected = [tuple(piece + CAPITALS for piece in each) for each in usual]
    assert marking.encode(["THĂM", "LONDON", "UBND"]) == expected
    assert marking.encode(["A", "Thăm", "19"]) == plain.encode(["A", "Thăm", "19"])


@pytest.mark.parametrize(
    ("tags", "said", "iob1"),
    [
        ("O B-PER I-PER", [1, 2, 0, 1, 1], False),
        ("O B-PER I-PER", [2, 2, 0, 2, 2], True),
        ("O PERSON", [1, 1, 0, 1, 1], False),
        ("O B-PER L-PER U-PER", [1, 2, 0, 3, 3], False),
    ],
)
def test_every_scheme_teaches_the_same(tags, said, iob1):
    chances = chances_by_label(
        np.eye(4, dtype="f")[said, : len(tags.split())], tags.split(), [4, 1], iob1=iob1
    )
    assert chances["PER"].tolist() == [[1, 0], [0, 1], [0, 0], [1, 0], [1, 0]]
    spread = spread_over_tokens(chances, [1, 1, 2, 2, 1])["PER"]
    assert spread[2:].tolist() == [[0, 0], [0, 0], [1, 0], [0, 1], [1, 0]]


def test_teachers_are_averaged_and_gold_has_the_last_word():
    labels = Labels(["LOC", "PER"], [])
    first = {
        "PER": np.array([[0.8, 0], [0, 0.4], [0.2, 0]]),
        "LOC": np.array([[0, 0], [0.5, 0], [0.4, 0]]),
    }
    taught = labels.averaged([[first, {"PER": np.zeros((3, 2))}], []], 3)
    np.testing.assert_allclose(taught[1], [0.3, 0.5, 0, 0, 0.2], atol=1e-6)
    gold = Labelled(["a", "b", "c"], [Span(0, 1, "LOC")], [])
    merged = labels.merged(gold, taught, Labels(["LOC"], []))
    np.testing.assert_allclose(
        merged, [[0, 1, 0, 0, 0], [0.8, 0, 0, 0, 0.2], [0.9, 0, 0, 0.1, 0]], atol=1e-6
    )


@pytest.mark.parametrize(("copies", "lang"), [(1, "vi"), (20, "en")])
def test_one_long_article_keeps_its_language_among_many_headlines(copies, lang):
    headlines = [Document(text="Giá xăng giảm từ chiều nay")] * 40
    article = Document(text="It was the end of the week. " * copies)
    assert [each.lang for each in unlabelled_articles([*headlines, article])][-2:] == ["vi", lang]
