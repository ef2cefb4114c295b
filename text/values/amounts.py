"""Numbers, percentages and sums of money."""

import re
from decimal import Decimal

from .rule import GAP, SPACE, Match, any_of, rule, spelling_table

_SCALE_WORDS = spelling_table(
    {
        "2": "hundred, trăm",
        "3": "thousand, nghìn, ngàn",
        "4": "vạn",
        "5": "lakh, lakhs",
        "6": "million, triệu",
        "7": "crore, crores",
        "9": "billion, bn, tỷ, tỉ",
        "12": "trillion",
    }
)
# Without a currency, `3m` may be metres.
_SCALE_LETTERS = spelling_table({"3": "k", "6": "m, mn, mil, mln, tr", "9": "b, bln", "12": "tn"})
_SCALES = _SCALE_WORDS | _SCALE_LETTERS

# XXX is ISO 4217 for no known currency: many countries have pesos and rupees.
_SIGNS = spelling_table(
    {
        "USD": "$, US$, US $",
        "AUD": "A$, AU$, A $",
        "CAD": "C$, CA$, C $",
        "NZD": "NZ$, NZ $",
        "HKD": "HK$, HK $",
        "SGD": "S$, S $",
        "TWD": "NT$, NT $",
        "NAD": "N$, N $",
        "BRL": "R$, R $",
        "EUR": "€",
        "GBP": "£",
        "VND": "₫, VNĐ",
        "INR": "₹",
        "KRW": "₩",
        "THB": "฿",
        "NGN": "₦",
        "PHP": "₱",
        "CRC": "₡",
        "ILS": "₪",
        "MYR": "RM",
        "IDR": "Rp",
        "BDT": "Tk",
        "KES": "KSh, Ksh",
        "CNY": "RMB, NDT",
        "XXX": "¥, Rs, Rs., Dh, Sh",
    }
) | {
    code: code
    for code in """AED ARS AUD BDT BRL CAD CHF CNY CUP DKK EGP EUR GBP GHS HKD IDR ILS INR JPY KES
    KHR KRW LAK LKR MNT MXN MYR NGN NOK NZD PHP PKR PLN QAR RUB SAR SEK SGD THB TWD UAH USD VND
    ZAR""".split()
}
_NAMES = spelling_table(
    {
        "VND": "đồng, đ, vnđ, vnd, dong, việt nam đồng",
        "USD": "dollar, dollars, us dollars, u.s. dollars, đô la, đô la mỹ, đôla, đô-la, usd",
        "AUD": "australian dollars, đô la úc, đô la australia",
        "CAD": "canadian dollars, đô la canada",
        "SGD": "singapore dollars, đô la singapore",
        "HKD": "hong kong dollars, đô la hồng kông, đô la hong kong",
        "TWD": "đài tệ",
        "EUR": "euro, euros",
        "GBP": "pounds sterling, bảng anh",
        "JPY": "yen, yên, yên nhật",
        "CNY": "yuan, renminbi, nhân dân tệ, tệ",
        "THB": "baht",
        "MYR": "ringgit",
        "IDR": "rupiah",
        "RUB": "roubles, rubles, rúp",
        "ZAR": "rand",
        "NGN": "naira",
        "ILS": "shekels",
        "MMK": "kyat, kyats",
        "BDT": "taka",
        "CHF": "swiss francs",
        "XXX": "peso, pesos, rupee, rupees, shillings, francs, dirhams, riyals, dinars, colones",
    }
)
# These are other words too, and count as money only after `million` and its like.
_AFTER_SCALE = {"pounds": "GBP", "bảng": "GBP", "won": "KRW", "đô": "USD"}
# Only in English, where these capitals name no model or road.
_LETTER_SIGNS = {"R": "ZAR", "N": "NGN", "QR": "QAR", "SR": "SAR", "KD": "KWD", "LE": "EGP"}
_CURRENCIES = _SIGNS | _NAMES | _AFTER_SCALE | _LETTER_SIGNS
_NOT_MONEY = "bào bằng chí đội hồ hương loạt minh môn nghiệp phạm thị".split()

_DIGITS = r"\d{1,18}+(?:[.,]\d{1,9}+){0,6}+(?![/:]?\d)"
_START = r"(?<![\w]|\d[.,/:])"
_MINUS = r"(?P<minus>(?<![^\s(])[-−])?"
_WORDS = rf"(?:\s{{0,3}}(?i:{any_of(_SCALE_WORDS)})\b)"
_ANY_SCALE = rf"(?:(?:\s{{0,3}}|-)(?i:{any_of(_SCALES)})\b)"
# `1 tỷ 200 triệu` adds up.
_COMPOUND = rf"(?:{_DIGITS}{SPACE}(?:tỷ|tỉ|triệu){SPACE}(?=\d{{1,3}}\s(?:triệu|nghìn|ngàn))){{0,2}}"
_TERM = re.compile(r"([\d.,]+)([^\d]*)")


def _number(digits: str, lang: str) -> Decimal:
    """The separators' pattern decides which is the decimal one, and the language if it cannot."""
    groups = re.split("[.,]", digits)
    marks = re.findall("[.,]", digits)
    fraction = "0"
    if marks and marks.count(marks[-1]) == 1:
        may_group = len(marks) == 1 and len(groups[1]) == 3 and 0 < int(groups[0]) < 1000
        if not may_group or marks[-1] == ("," if lang == "vi" else "."):
            fraction = groups.pop()
            marks.pop()
    # India groups by twos above the first thousand.
    sizes = {2, 3} if lang != "vi" and len(groups[-1]) == 3 else {3}
    if len(set(marks)) > 1 or not sizes.issuperset(map(len, groups[1:])):
        raise ValueError(digits)
    return Decimal(f"{''.join(groups)}.{fraction}")


def _amount(match: Match, lang: str) -> str:
    total = Decimal(0)
    for digits, scales in _TERM.findall(match["amount"]):
        power = sum(int(_SCALES[word]) for word in re.findall(r"\w+", scales.lower()))
        total += _number(digits, lang).scaleb(power)
    return f"{(-total if match.groupdict().get('minus') else total).normalize():f}"


def _money(match: Match, lang: str) -> str:
    unit = " ".join(match["unit"].split())
    return f"{_amount(match, lang)} {_CURRENCIES.get(unit) or _CURRENCIES[unit.lower()]}"


MONEY = [
    rule(
        "CUR",
        rf"""(?<!\w)(?P<unit>{any_of(_SIGNS)}){GAP}(?P<amount>{_DIGITS}{_ANY_SCALE}{{0,2}})(?!\w)""",
        _money,
    ),
    rule(
        "CUR",
        rf"""(?<![\w-])(?P<unit>{any_of(_LETTER_SIGNS)}){GAP}
        (?P<amount>{_DIGITS}{_ANY_SCALE}|\d{{1,3}}(?:,\d{{3}}){{1,5}})(?!\w)""",
        _money,
        "en",
    ),
    rule(
        "CUR",
        rf"""{_START}(?P<amount>{_COMPOUND}{_DIGITS}(?P<scale>{_ANY_SCALE}{{1,3}})?)\s{{0,3}}
        (?P<unit>{any_of(_SIGNS)}|(?i:{any_of(_NAMES)})|(?(scale){any_of(_AFTER_SCALE)}|(?!)))
        (?!\w)(?!(?<=đồng|đô){SPACE}{any_of(_NOT_MONEY)}\b)""",
        _money,
    ),
]
PERCENTAGES = [
    rule(
        "PCT",
        rf"""{_MINUS}{_START}(?P<amount>{_DIGITS})\s{{0,3}}
        (?:%|(?i:{any_of(["percent", "per cent", "pct", "phần trăm"])})\b)""",
        _amount,
    )
]
NUMBERS = [
    rule(
        "NUM",
        rf"{_MINUS}{_START}(?<!\p{{L}}-)(?P<amount>{_COMPOUND}{_DIGITS}{_WORDS}{{0,3}})(?!\w)",
        _amount,
    )
]
