"""Tiny checkpoints with random weights, in the shapes of real ones."""

import string

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
LETTERS = string.ascii_letters + string.digits + string.punctuation + "àêăộếảòđĐ"
TEXT = "Bà Lan đến Hà Nội. Orla Venn flew from Lisbon to the old harbour, twice! Yes. It rained."


def wordpiece(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{c}" for c in LETTERS)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    return transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)


def byte_level(folder):
    trained = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trained.train_from_iterator([TEXT] * 3, 330, special_tokens=special, show_progress=False)
    trained.save_model(str(folder))
    return transformers.RobertaTokenizer.from_pretrained(folder)


def phobert(folder):
    words = ["Hà_Nội", *LETTERS, *(f"{letter}@@" for letter in LETTERS)]
    (folder / "vocab.txt").write_text("".join(f"{word} 1\n" for word in words))
    merges = ["H à", "Hà _", "Hà_ N", "Hà_N ộ", "Hà_Nộ i</w>"]
    (folder / "bpe.codes").write_text("".join(f"{merge} 1\n" for merge in merges))
    return transformers.PhobertTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))


SHAPES = {
    "bert": ("bert", wordpiece, {}),
    "electra": ("electra", wordpiece, {"embedding_size": 16}),
    "roberta": ("roberta", byte_level, {"type_vocab_size": 1}),
    "xlm-roberta": ("xlm-roberta", byte_level, {"type_vocab_size": 1}),
    "phobert": ("roberta", phobert, {"type_vocab_size": 1}),
    "distilbert": ("distilbert", wordpiece, {"hidden_dim": 64}),
}


def save(folder, shape="bert", tags=TAGS, positions=66):
    kind, make_tokenizer, extra = SHAPES[shape]
    folder.mkdir(parents=True)
    tokenizer = make_tokenizer(folder)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=positions,
        pad_token_id=tokenizer.pad_token_id,
        id2label=dict(enumerate(tags)),
        initializer_range=0.1,
        **extra,
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForTokenClassification.from_config(config)
    with torch.no_grad():  # biases and norms start at 0 and 1, which would hide a mix-up
        for weight in model.parameters():
            if weight.ndim == 1:
                weight += 0.1 * torch.randn_like(weight)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
