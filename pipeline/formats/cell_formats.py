"""A workbook's cell as the sheet shows it, since 7 in the format "A-"000 is the weld A-007."""

import re
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Self

# Quoted text, an escaped letter, padding or a colour, and then any one character.
TOKEN = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[(?:[a-z]+\d*|\$-\w+)\]|(general|.)', re.IGNORECASE)
CHANGING_SIGNS = set("%/?[eE")
MAX_CODE_LENGTH = 255


class Shown(str):
    """The text of a cell that holds something else."""

    number: float | None
    """With all its digits, however few are shown."""
    is_exact: bool
    """False if the sheet shows it in another way, as it does dates."""

    def __new__(cls, text: str, number: float | None, is_exact: bool) -> Self:
        cell = super().__new__(cls, text)
        cell.number, cell.is_exact = number, is_exact
        return cell


def shown(value: Any, code: str) -> str:
    sections = code[:MAX_CODE_LENGTH].split(";")
    if isinstance(value, str):
        text = value.strip()
        return (text and "@" in sections[-1] and _filled(sections[-1], text, None)) or text
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return Shown(str(value).removesuffix(" 00:00:00"), None, is_exact=False)
    plain = f"{value:.15g}"
    formatted = _filled(sections[0], plain, Decimal(plain)) if 0 <= value < 1e15 else None
    return Shown(formatted or plain, float(value), is_exact=formatted is not None)


def _filled(code: str, plain: str, number: Decimal | None) -> str | None:
    """None for dates, fractions and other codes that no id has."""
    parts, places = [], []
    for quoted, escaped, sign in TOKEN.findall(code):
        if sign.lower() in ("general", "@"):
            parts.append(plain)
        elif sign and sign in "0#.,":
            places.append(len(parts))
            parts.append(sign)
        elif not sign or sign not in CHANGING_SIGNS:
            parts.append(quoted + escaped + sign)
        else:
            return None
    if places and number is not None:
        digits = _digits("".join(parts[at] for at in places), number)
        # Digits take their places from the right, and the first place takes all that are left.
        for at in reversed(places[1:]):
            digits, parts[at] = digits[:-1], digits[-1:]
        parts[places[0]] = digits
    return "".join(parts).strip()


def _digits(pattern: str, number: Decimal) -> str:
    whole, point, fraction = pattern.partition(".")
    decimals = min(len(fraction), 12)
    rounded = number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    before, _, after = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + point + after
