"""Language identification with py3langid, whose model ships inside its package."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from .normalize import normalize, strip_diacritics

_SAMPLE_CHARS = 1000
_CLEAR_ODDS = 100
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
_WRITTEN_AS_CHINESE = {"wuu", "yue"}  # short Mandarin is often taken for these
_UNSTATED = {"", "und", "unknown", "auto", "mul", "none", "null", "n/a", "na"}
_WORD = re.compile(r"[^\W\d_]+")
_ACCENTED = re.compile("[\u00c0-\u01b0\u0300-\u036f\u1ea0-\u1ef9]")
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
    words = _WORD.findall(normalize(text[: 2 * _SAMPLE_CHARS]).text[:_SAMPLE_CHARS])
    # Names are often foreign, so the other words decide when there are enough of them.
    common = [word for word in words if not word[0].isupper()]
    is_prose = len(common) >= max(6, len(words) // 3)
    sample = " ".join(common if is_prose else words).lower()
    ranking = _identifier().rank(sample)
    best, odds = ranking[0][0], dict(ranking)
    if best in _WRITTEN_AS_CHINESE and best not in expected:
        best, odds["zh"] = "zh", odds[best]
    if best in expected:
        return str(best)
    likeliest = max(sorted(expected), key=lambda lang: odds.get(lang, 0))
    if _is_spelt_like_vietnamese(sample):
        return "vi" if "vi" in expected or is_prose else likeliest
    is_clear = odds[best] > _CLEAR_ODDS * odds.get(likeliest, 0)
    return str(best) if (is_prose and is_clear) or _is_in_another_script(sample) else likeliest


def is_vietnamese_syllable(word: str) -> bool:
    return bool(_SYLLABLE.fullmatch(strip_diacritics(word)))


def lacks_diacritics(text: str) -> bool:
    """Whether Vietnamese names in this text would be spelt without them."""
    sample = text[:_SAMPLE_CHARS]
    return 25 * len(_ACCENTED.findall(sample)) <= len(sample)


def _is_spelt_like_vietnamese(sample: str) -> bool:
    """The identifier knows Vietnamese by its diacritics; without them, syllable shapes tell."""
    bare = strip_diacritics(sample).split()
    return sum(bool(_SYLLABLE.fullmatch(word)) for word in bare) > 0.7 * len(bare)


def _is_in_another_script(sample: str) -> bool:
    foreign = sum(letter > "\u036f" and not "\u1e00" <= letter <= "\u1eff" for letter in sample)
    return foreign > max(5, len(sample) // 2)


@cache
def _identifier() -> Any:
    from py3langid import langid

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
