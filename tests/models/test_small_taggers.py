import itertools
import json
import random
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from nerbeam.commands.cli import main
from nerbeam.models.crf.knowledge import Knowledge, KnownNames, read_knowledge
from nerbeam.models.crf.syntax import Analysed, Parser
from nerbeam.models.crf.train import out_of_fold_examples
from nerbeam.models.loading import choose_models, load_tagger
from nerbeam.models.tagger import Runtime
from nerbeam.text.records import Sentence, Span
from nerbeam.text.sentences import split_sentences
from nerbeam.text.words import segment_words
from tests.helpers import gold_document, rows, write_jsonl
from tests.models import tiny
from tests.models.test_encoders import CUDA

PEOPLE = ["Lan", "Lê Văn Mộc", "Mai", "Trần Bình", "Hải Yến"]
PLACES = ["Huế", "Hà Nội", "Vinh", "Đà Nẵng", "Cần Thơ"]
FRAMES = ["Bà [{}|PER] đến [{}|LOC].", "Hôm qua ông [{}|PER] làm việc ở [{}|LOC] rất lâu."]
TREE = [("bà", 3, "nsubj"), ("Lan", 1, "appos"), ("đến", 0, "root"), ("Hà Nội", 3, "obj")]
SMALL = ["--width", 24, "--epochs", 10, "--batch-sentences", 4, "--dropout", 0.1]
VARIANTS = {
    "hmm": ["--arch", "hmm"],
    "crf": ["--arch", "crf"],
    "lifelong": ["--arch", "lifelong-crf", "--treebank", "{}/trees.conllu"],
    "bilstm": ["--arch", "bilstm-crf", "--bigrams", *SMALL],
    "ftcn": ["--arch", "ftcn", *SMALL],
    "encoder": ["--arch", "ftcn", "--no-bilstm", "--join", "concat", *SMALL],
    "ftnn": ["--arch", "ftcn", "--feed-forward", "--embeddings", "{}/base", *SMALL],
}


def conllu(tree):
    rows = (f"{n}\t{w}\t_\tX\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in enumerate(tree, 1))
    return "# a comment\n" + "".join(rows) + "\n"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    marked = [frame.format(*names) for frame, *names in itertools.product(FRAMES, PEOPLE, PLACES)]
    write_jsonl(folder / "gold.jsonl", [gold_document(each, lang="vi") for each in marked])
    (folder / "trees.conllu").write_text(conllu(TREE) * 60)
    tiny.save(folder / "base")
    return folder


@pytest.fixture(scope="module")
def trained(data):
    def trained(name):
        if not (data / name).exists():
            gold, flags = data / "gold.jsonl", [str(each).format(data) for each in VARIANTS[name]]
            assert main([*map(str, ["train", gold, "--output", data / name, *flags])]) == 0
        return data / name

    return trained


@pytest.mark.parametrize("name", VARIANTS)
def test_each_tagger_works_in_run_tag_and_evaluate(name, trained, data, nerbeam, run, out, capsys):
    model, text = trained(name), "🌧 Mưa.  Bà Mai đến Ha\u0300\u00a0Nội."
    assert (
        run(write_jsonl(out.parent / "a.jsonl", [{"text": text, "lang": "vi"}]), model=model) == 0
    )
    found = [row for row in rows(out, "mentions") if row["sentence_index"] == 1]
    assert [(row["text"], row["label"]) for row in found] == [
        ("Mai", "PER"),
        ("Ha\u0300\u00a0Nội", "LOC"),
    ]
    assert all(text[row["start_char"] : row["end_char"]] == row["text"] for row in found)
    assert all(0.5 < row["score"] <= 1 for row in found)
    capsys.readouterr()
    assert nerbeam("tag", "Bà Lan đến Huế.", "--model", model, "--json") == 0
    assert [each["text"] for each in json.loads(capsys.readouterr().out)] == ["Lan", "Huế"]
    flags = ["--model", model, "--output", out.parent / "scores", "--min-f1", 0.95]
    assert nerbeam("evaluate", data / "gold.jsonl", *flags) == 0


def tagger_of(folder, device="cpu"):
    return load_tagger(choose_models([str(folder)])["vi"], Runtime(device=device))


@pytest.mark.parametrize("name", VARIANTS)
def test_no_output_depends_on_its_batch(name, trained):
    rng, words = random.Random(0), [*PEOPLE, *PLACES, "bà", "đến", "ở", "Zed", "5"]
    texts = [" ".join(rng.choices(words, k=size)) for size in [*range(1, 9)] * 3 + [300]]
    documents = [[*map(segment_words, split_sentences(text))] for text in texts] + [[]]
    tagger = tagger_of(trained(name))
    together = [span for each in tagger.tag(documents) for spans in each for span in spans]
    alone = [span for each in documents for spans in tagger.tag([each])[0] for span in spans]
    assert len(alone) > 20
    assert [span[:3] for span in together] == [span[:3] for span in alone]
    assert [span.score for span in together] == pytest.approx([s.score for s in alone], abs=1e-5)


@pytest.mark.parametrize("name", [pytest.param(each, marks=CUDA) for each in ("bilstm", "ftcn")])
def test_a_network_gives_the_same_names_on_a_gpu(trained, name):
    documents = [split_sentences("Bà Mai đến Hà Nội.")]
    on_cpu, on_gpu = (tagger_of(trained(name), each).tag(documents) for each in ("cpu", "cuda"))
    assert [span[:3] for span in on_gpu[0][0]] == [span[:3] for span in on_cpu[0][0]]


def test_a_column_files_words_are_read_as_their_syllables(trained):
    sentence = Sentence(["Bà", "Lê Văn Mộc", "đến", "Hà Nội"], [], [], word_heads=[0, 1, 2, 3])
    ((spans,),) = tagger_of(trained("crf")).tag([[sentence]])
    assert [span[:3] for span in spans] == [(1, 2, "PER"), (3, 4, "LOC")]


def test_chinese_runs_by_characters_beside_another_model(nerbeam, run, tmp_path, out):
    marked = [
        f"[{who}|PER]住在[{town}|LOC]。" for who in ("王小明", "李华") for town in ("北京", "上海")
    ]
    gold = write_jsonl(tmp_path / "zh.jsonl", [gold_document(each) for each in marked * 4])
    assert nerbeam("train", gold, *VARIANTS["ftcn"], "--output", tmp_path / "zh") == 0
    news = write_jsonl(tmp_path / "news.jsonl", ["李华住在北京。", "Orla Venn is at home."])
    assert run(news, "--model", f"zh={tmp_path / 'zh'}") == 0
    found = {(row["lang"], row["text"]) for row in rows(out, "mentions")}
    assert found == {("zh", "李华"), ("zh", "北京"), ("en", "Orla Venn")}


def test_the_heat_map_shows_the_counted_transitions(nerbeam, tmp_path):
    gold = [{"text": "a B C", "lang": "en", "entities": [{"start": 2, "end": 5, "label": "<R&D>"}]}]
    path = write_jsonl(tmp_path / "gold.jsonl", gold * 100)
    assert nerbeam("train", path, "--arch", "hmm", "--output", tmp_path / "hmm") == 0
    texts = [each.text for each in ElementTree.parse(tmp_path / "hmm/transitions.svg").iter()]
    assert texts.count("B-<R&D>") == 2
    assert texts.count("100.0") == 2


def test_an_hmm_stands_in_for_underthesea(nerbeam, run, tmp_path, out, capsys):
    words = ["bà Lan", "đến", "Hà", "Nội chơi", "rất", "vui", "."]  # unlike underthesea's
    (tmp_path / "words.conllu").write_text(conllu([(word, "_", "_") for word in words]))
    flags = ["--arch", "hmm", "--words", "--output", tmp_path / "words"]
    assert nerbeam("train", tmp_path / "words.conllu", *flags) == 0
    text = "bà Lan đến Hà Nội chơi rất vui."
    news = write_jsonl(tmp_path / "news.jsonl", [{"text": text, "lang": "vi"}])
    assert run(news, "--segmenter", tmp_path / "words") == 0
    (row,) = rows(out, "sentences")
    assert [text[a:b] for a, b in zip(row["word_starts"], row["word_ends"], strict=True)] == words
    assert run(news, model=tmp_path / "words") == 2
    assert "give it as --segmenter" in capsys.readouterr().err


def test_the_parser_learns_real_arcs(trained):
    parser = Parser(trained("lifelong") / "parser.udpipe")
    arcs = parser.arcs([word for word, _, _ in TREE], ["Nc", "Np", "V", "Np"])
    assert set(arcs) == {(2, 0, "nsubj"), (0, 1, "appos"), (2, 3, "obj")}


def test_a_training_sentence_does_not_know_its_own_names():
    names = ["Lan", "Lan", "Mai"]
    passages = [[(Analysed([name]), [Span(0, 1, "PER")])] for name in names]
    hits = [features[0][-1] for features, _ in out_of_fold_examples(passages)]
    assert hits == ["known S-PER Title", "known S-PER Title", "known O Title"]


def test_one_short_column_file_still_teaches_the_use_of_known_names(nerbeam, tmp_path, out):
    (tmp_path / "gold.conll").write_text("we O\nmet O\nBo B-PER\n\n" * 20)
    assert nerbeam("train", tmp_path / "gold.conll", "--arch", "crf", "--output", out) == 0
    assert "known S-PER Title" in json.loads((out / "symbols.json").read_text())["symbols"]


def test_a_stray_guess_adds_no_language_and_a_stray_space_no_label(nerbeam, tmp_path, out):
    entities = [{"start": 0, "end": 2, "label": " PER"}]
    texts = ["李华住在北京的一个小区里。"] * 30 + ["Bo is at home."]
    gold = write_jsonl(tmp_path / "zh.jsonl", [{"text": t, "entities": entities} for t in texts])
    assert nerbeam("train", gold, "--arch", "hmm", "--output", out) == 0
    assert json.loads((out / "nerbeam.json").read_text())["languages"] == ["zh"]
    assert "B-PER" in json.loads((out / "symbols.json").read_text())["tags"]


def test_threads_may_be_the_first_to_need_words():
    program = (
        "from concurrent.futures import ThreadPoolExecutor as Pool;"
        "from nerbeam.text.words import Sentence, segment_words;"
        "print(len([*Pool(4).map(segment_words, [Sentence(['Hà', 'Nội'], [], [])] * 8)]))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"8"


def test_training_outranks_what_was_found_and_the_longest_name_wins():
    found = {("Hà Nội", "ORG"), ("Hà", "PER")}
    labels = Knowledge({"Hà Nội": "LOC"}, {"a": found | {("Mai", "PER")}, "b": found}).labels()
    assert labels == {"Hà Nội": "LOC", "Hà": "PER"}
    spans = KnownNames(labels).find(["Hà", "Nội", "Mai", "Hà"])
    assert spans == [Span(0, 2, "LOC"), Span(3, 4, "PER")]


def test_knowledge_grows_by_domains_and_never_in_a_run(trained, nerbeam, run, tmp_path, tag_with):
    model = shutil.copytree(trained("lifelong"), tmp_path / "lifelong")
    text = "Bà Hằng đến Huế."
    news = write_jsonl(tmp_path / "news.jsonl", [{"text": text, "lang": "vi"}])
    weights, before = (model / "model.safetensors").read_bytes(), tag_with(model, text)[0]
    for domain in ("Thể thao", "the\u0302\u0309 thao "):
        assert nerbeam("learn", news, "--model", model, "--domain", domain) == 0
        assert "Hằng" not in read_knowledge(model).labels()
    stored = (model / "knowledge.json").read_bytes()
    assert run(news, model=model) == 0
    assert (model / "knowledge.json").read_bytes() == stored
    assert nerbeam("learn", news, "--model", model, "--domain", "law") == 0
    assert read_knowledge(model).labels()["Hằng"] == "PER"
    assert tag_with(model, text)[0].score > before.score
    assert (model / "model.safetensors").read_bytes() == weights


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arch", "hmm", "--epochs", 2], "--epochs is not for --arch hmm"),
        (["--arch", "bilstm-crf", "--no-bilstm"], "--no-bilstm is not for"),
        (["--arch", "lifelong-crf"], "needs --treebank"),
        (["--arch", "lifelong-crf", "--treebank", __file__], ":1: CoNLL-U has 10 columns"),
        (["--arch", "ftcn", "--dropout", 1], "nothing is learnt"),
        (["--arch", "crf", "--output", __file__], "not a folder"),
        (["--arch", "hmm", "--words"], "marks no words"),
    ],
)
def test_a_wrong_call_says_why(flags, message, data, nerbeam, out, capsys):
    assert nerbeam("train", data / "gold.jsonl", "--output", out, *flags) == 2
    assert message in capsys.readouterr().err
    assert not out.exists()


def test_a_newer_knowledge_store_is_refused(trained, nerbeam, tmp_path, capsys):
    model = shutil.copytree(trained("crf"), tmp_path / "crf")
    (model / "knowledge.json").write_text('{"format_version": 2}')
    assert nerbeam("tag", "Bà Lan đến Huế.", "--model", model) == 2
    assert "newer nerbeam" in capsys.readouterr().err
