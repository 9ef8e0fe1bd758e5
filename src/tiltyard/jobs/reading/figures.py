"""Numbers and sums of money, as people write them. All text here is folded."""

import re
from dataclasses import dataclass
from decimal import Decimal

Number = Decimal | int | float

_CODES = r"gbp|eur|usd|chf|cad|aud|nzd|jpy|inr|sek|nok|dkk|pln|zar"
CURRENCY = rf"(?:(?:us|ca?|au?|nz)?\$|[£€¥₹]|(?<![a-z])(?:{_CODES})(?![a-z]))"
_MONEY_BEFORE = re.compile(rf"{CURRENCY} ?-?$")
_MONEY_AFTER = re.compile(
    rf" ?(?:{CURRENCY}(?! ?\d)|(?:pounds?|euros?|dollars?|quid)\b)|[£€$]| € (?=\d)"
)
_SPACED = r"\d{1,3}(?: \d{3}){1,5}(?!\d)"
_DIGITS = r"\d+(?:[.,']\d+)*|\.\d+"
_NUMBERED = "".join(f"(?<!{word} )" for word in ("line", "item", "bed", "table", "day"))
_IN_PROSE = re.compile(
    rf"(?<![\d.])(?:{_NUMBERED}{_SPACED}(?![a-z])(?:[.,]\d+)?|{_DIGITS})"
    r"|(?<=[a-z]\.)\d+(?:[.,']\d+)*"
)
_SCALES = {"k": 1000, "thousand": 1000, "million": 10**6}
_SCALE = re.compile(r"(k| thousand| million)\b")
_ROUGHLY = re.compile(
    r"(?:~|≈|\b(?:about|around|roughly|approx\.?|approximately|nearly|almost|over|under|some"
    rf"|than|circa|c\.|up to)) ?(?:{CURRENCY} ?)?$"
)
_ALONE = re.compile(
    rf"(?P<before>(?:[-+(=#' ]|{CURRENCY}){{0,6}})"
    rf"(?P<digits>{_SPACED}(?:[.,]\d+)?|{_DIGITS})(?:e(?P<power>[-+]?\d{{1,2}}))?"
    r"(?P<after>(?:[^\d]|(?<=m)[23]\b){0,30})"
)
_NOT_A_UNIT = re.compile(
    r"[?+<>]|\b(?:or|to|not|maybe|least|most|more|less|ish|wrong|[ap]\.?m)\b|^[a-fijknoqru-z]$"
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])})\b)?"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_IN_WORDS = re.compile(
    rf"\b(?<!no )(?<!no-)(?:(?:a|{_BELOW_100}) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
)


@dataclass(frozen=True)
class Figure:
    """A number in running text."""

    value: Decimal
    money: bool
    rough: bool


def exact(number: Number) -> Decimal:
    return Decimal(str(number))


def decimal_mark(text: str) -> str | None:
    """The decimal mark that a lone number shows its writer to use, if it shows one."""
    found = _ALONE.fullmatch(text)
    if not found or _digits(found["digits"], ".") != _digits(found["digits"], ","):
        return None
    marks = re.findall(r"[.,]", found["digits"])
    if not marks or _digits(found["digits"], ".") is None:
        return None
    return str(marks[-1]) if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]


def lone_number(text: str, mark: str = ".") -> Decimal | None:
    """The number, if the text is one number with at most a sign, a currency and a unit."""
    if _IN_WORDS.fullmatch(text):
        return _from_words(text)
    found = _ALONE.fullmatch(text)
    mark = "," if text.endswith(",-") else mark
    if not found or (value := _digits(found["digits"], mark)) is None:
        return None
    before, after = found["before"], found["after"]
    if scale := _SCALE.match(after):
        value, after = value * _SCALES[scale[1].strip()], after[scale.end() :]
    if after != "x" and _NOT_A_UNIT.search(after):
        return None
    if found["power"]:
        value = value.scaleb(int(found["power"]))
    negative = "-" in before or ("(" in before and ")" in after) or after == "-"
    return -value if negative else value


def figures(text: str) -> list[Figure]:
    """The numbers in a sentence whose dates and times are already blanked out."""
    found = []
    for match in _IN_PROSE.finditer(text):
        before, after = (
            text[max(match.start() - 24, 0) : match.start()],
            text[match.end() : match.end() + 24],
        )
        scale = _SCALE.match(after)
        money = bool(
            _MONEY_BEFORE.search(before) or _MONEY_AFTER.match(after, scale.end() if scale else 0)
        )
        if not money and re.search(r"[a-z]$", before) and not re.search(r"(?:\d|\b|m)x$", before):
            continue  # part of a code, such as B12
        digits = match[0]
        # A plain space groups thousands only in money: "table 4 120 guests" is two numbers.
        for part in [digits] if money or "," in digits else digits.split():
            value = _digits(part, ".")
            values = [value] if value is not None else [_digits(p, ".") for p in part.split(",")]
            for each in (v for v in values if v is not None):
                each *= _SCALES[scale[1].strip()] if scale else 1
                if re.search(rf"(?:^|[ (])-(?:{CURRENCY})?$|{CURRENCY}-$", before):
                    each = -each
                found.append(Figure(each, money, bool(scale or _ROUGHLY.search(before))))
    for match in _IN_WORDS.finditer(text):
        money = bool(_MONEY_AFTER.match(text, match.end()))
        found.append(Figure(_from_words(match[0]), money, rough=True))
    return found


def _digits(text: str, mark: str) -> Decimal | None:
    """`mark` is the decimal mark to assume where the digits allow both, as 1,234 does."""
    if len(text) > 28:
        return None
    for point in (mark, "," if mark == "." else "."):
        group = "[ ',]" if point == "." else "[ '.]"
        whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
        if found := re.fullmatch(rf"({whole})(?:[{point}](\d+))?", text):
            units = re.sub(r"\D", "", found[1]) or "0"
            return Decimal(f"{units}.{found[2]}" if found[2] else units) if text else None
    return None


def _from_words(text: str) -> Decimal:
    total = 0
    for word in re.split("[- ]", text):
        total = max(total, 1) * 100 if word == "hundred" else total + _WORDS.get(word, 0)
    return Decimal(total)
