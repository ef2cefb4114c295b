"""Language identification with py3langid, whose model ships inside its package."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from .normalize import normalize, strip_diacritics

_SAMPLE_CHARS = 1000
_NAMES = {
    "vi": "vie vn vietnamese vietnam tieng-viet viet-nam",
    "en": "eng english tieng-anh",
    "zh": "zho chi cn chinese",
    "fr": "fra fre french",
    "de": "deu ger german",
    "es": "spa spanish",
    "ja": "jpn japanese",
    "ko": "kor korean",
    "ru": "rus russian",
    "th": "tha thai",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}
_UNSTATED = {"", "und", "unknown", "auto", "mul", "none", "null", "n/a", "na"}
_WORD = re.compile(r"[^\W\d_]+")
_SYLLABLE = re.compile(
    r"(?:ngh?|[cgknpt]h|tr|qu|gi|[bcdghklmnprstvx])?"
    r"(?:uye|uya|oai|oay|uoi|uou|ieu|yeu|uay|a[iouy]|eo|eu|i[aeu]|o[aei]|u[aeiouy]|ye|[aeiouy])"
    r"(?:ch|ng|nh|[cmnpt])?"
)


def language_code(stated: str) -> str | None:
    """`vi` for `vi-VN`, `VIE` or `Tiếng Việt`; None when nothing is stated."""
    name = re.sub(r"[\s_]+", "-", strip_diacritics(stated).strip().lower())
    if name in _UNSTATED:
        return None
    primary = name.split("-")[0]
    return _CODES.get(name) or _CODES.get(primary, primary)


def identify_language(text: str, expected: Collection[str] = ("vi", "en")) -> str:
    """The text's language when that is clear, and otherwise the likeliest expected one."""
    sample = normalize(text[: 2 * _SAMPLE_CHARS]).text[:_SAMPLE_CHARS]
    words = _WORD.findall(sample.lower())
    ranking = _identifier().rank(" ".join(words))
    best, confidence = ranking[0]
    if best in expected and best != "en":
        return str(best)
    if _is_spelt_like_vietnamese(words) and best != "en":
        return "vi" if "vi" in expected or len(words) >= 8 else _likeliest(ranking, expected)
    if confidence > 0.99 and _is_enough_to_judge(sample):
        return str(best)
    return _likeliest(ranking, expected)


def _likeliest(ranking: list[tuple[str, float]], expected: Collection[str]) -> str:
    return next((lang for lang, _ in ranking if lang in expected), min(expected))


def _is_spelt_like_vietnamese(words: list[str]) -> bool:
    """The identifier knows Vietnamese by its diacritics; without them, syllable shapes tell."""
    bare = strip_diacritics(" ".join(words)).split()
    return sum(bool(_SYLLABLE.fullmatch(word)) for word in bare) > 0.7 * len(bare)


def _is_enough_to_judge(sample: str) -> bool:
    """A headline or a list of foreign names says little; running prose or another script does."""
    words = _WORD.findall(sample)
    if sum(word.islower() for word in words) >= max(6, len(words) // 3):
        return True
    letters = "".join(words)
    foreign = sum(letter > "\u036f" and not "\u1e00" <= letter <= "\u1eff" for letter in letters)
    return foreign > max(5, len(letters) // 2)


@cache
def _identifier() -> Any:
    from py3langid import langid

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
