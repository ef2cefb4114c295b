"""Checkpoints in the shapes that people really save."""

import json

import pytest
import sentencepiece
import transformers

from nerbeam.models.checkpoints import BUNDLED_FOLDERS, find_checkpoint
from nerbeam.models.loading import choose_models, inspect_model
from nerbeam.models.training.corpus import Corpus, Labelled, LabelledArticle, in_words
from nerbeam.models.transformer.loading import load_tokenizer
from nerbeam.models.transformer.pieces import PieceEncoder
from nerbeam.text.errors import UsageError
from nerbeam.text.records import Span
from tests.helpers import gold_document, write_jsonl
from tests.models import tiny


def without_tokenizer(folder, *kept):
    for path in folder.iterdir():
        if path.name not in ("config.json", "model.safetensors", *kept):
            path.unlink()
    return folder


@pytest.mark.parametrize(
    ("shape", "kept"),
    [
        ("bert", ()),
        ("xlm-roberta", ("tokenizer_config.json",)),
        ("roberta", ("tokenizer_config.json", "vocab.json")),
    ],
)
def test_a_checkpoint_without_its_tokenizer_is_refused(run, tmp_path, out, capsys, shape, kept):
    model = without_tokenizer(tiny.save(tmp_path / "tiny", shape), *kept)
    assert run(write_jsonl(tmp_path / "a.jsonl", ["Lan is in Vinh."]), model=model) == 2
    assert "tokenizer's files" in capsys.readouterr().err
    assert not out.exists()


def test_nor_does_another_kind_of_vocabulary_count(nerbeam, tmp_path, capsys):
    model = without_tokenizer(tiny.save(tmp_path / "tiny", "xlm-roberta"))
    (model / "vocab.txt").write_text("a\nb\n")
    gold = write_jsonl(tmp_path / "gold.jsonl", [gold_document("[Lan|PER] left.")])
    assert nerbeam("tag", "Lan left.", "--model", model) == 2
    assert nerbeam("train", gold, "--base", model, "--output", tmp_path / "trained") == 2
    assert capsys.readouterr().err.count("tokenizer's files") == 2


def test_a_tokenizer_that_is_only_a_sentencepiece_file(tmp_path, tag_with):
    model = without_tokenizer(tiny.save(tmp_path / "tiny", "xlm-roberta"))
    path = model / "sentencepiece.bpe.model"
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([tiny.TEXT]),
            model_writer=file,
            vocab_size=60,
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
        )
    theirs = sentencepiece.SentencePieceProcessor(str(path))
    assert load_tokenizer(model).tokenize("Hà Nội") == theirs.encode("Hà Nội", out_type=str)
    assert tag_with(model, tiny.TEXT)
    path.write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(UsageError, match="not a valid SentencePiece model"):
        load_tokenizer(model)


def test_a_model_that_reads_characters_needs_no_vocabulary(tmp_path):
    model = without_tokenizer(tiny.save(tmp_path / "tiny"))
    transformers.CanineTokenizer().save_pretrained(model)
    assert choose_models([str(model)])["en"].name == str(model)
    assert load_tokenizer(model).tokenize("Huế") == ["H", "u", "ế"]


def test_phobert_gets_the_tone_spelling_of_its_corpus(tmp_path):
    tokenizer = tiny.phobert(tmp_path)
    given = ["Hòa", "Hòa_An", "An_Hòa", "Hoà"]
    learnt = [word.replace("òa", "oà") for word in given]
    expected = tokenizer(learnt, add_special_tokens=False)["input_ids"]
    assert [*map(list, PieceEncoder.of(tokenizer).encode(given))] == expected
    early, late = PieceEncoder.of(tiny.wordpiece(tmp_path)).encode(["Hòa", "Hoà"])
    assert early != late


def test_words_for_training_never_cross_the_edge_of_a_name():
    sentence = Labelled("Sinh viên đến Hà Nội".split(), [Span(3, 5, "LOC")], [])
    cut = sentence._replace(inner=[Span(4, 5, "PER")])
    corpus = Corpus(name="", articles=[LabelledArticle("vi", [sentence, cut])])
    assert [each[:3] for each in in_words(corpus).articles[0].sentences] == [
        (["Sinh_viên", "đến", "Hà_Nội"], [Span(2, 3, "LOC")], []),
        (["Sinh_viên", "đến", "Hà", "Nội"], [Span(2, 4, "LOC")], [Span(3, 4, "PER")]),
    ]


def test_phobert_as_a_base_is_trained_on_words(nerbeam, tmp_path, tag_with, capsys):
    texts = ["[Lan|PER] đến [Hà Nội|LOC] .", "Tôi đến [Hà Nội|LOC] .", "Tôi đến ."]
    gold = write_jsonl(tmp_path / "g.jsonl", [gold_document(each, lang="vi") for each in texts] * 4)
    base, model = tiny.save(tmp_path / "base", "phobert"), tmp_path / "trained"
    flags = ["--epochs", 15, "--learning-rate", 0.01, "--batch-pieces", 64, "--device", "cpu"]
    assert nerbeam("train", gold, "--base", base, "--dev", gold, "--output", model, *flags) == 0
    assert "F1 1.0000" in capsys.readouterr().out
    assert json.loads((model / "nerbeam.json").read_text())["unit"] == "word"
    found = tag_with(model, "Tôi đến Hà Nội .")
    assert [(each.text, each.label) for each in found] == [("Hà Nội", "LOC")]


def test_a_users_model_called_fast_wins_over_ours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fast").mkdir()  # such as an output folder
    assert find_checkpoint("fast") == BUNDLED_FOLDERS["fast"]
    (tmp_path / "fast").rmdir()
    tiny.save(tmp_path / "fast", "bert")
    assert inspect_model("fast").name == str(tmp_path / "fast")
