"""Users' text made safe to show, and measured in terminal cells."""

import re

# Control characters, lone surrogates, line separators and the overrides of text direction.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ASCII = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "…": "~", "×": "x", "≥": ">=", "≤": "<=", "χ": "chi"}
    | {"²": "2", "─": "-", "·": ".", "±": "+/-", "∞": "inf", "μ": "mu", "α": "alpha"}
)


def safe(text: object) -> str:
    """One line in which control characters show as escapes, and so cannot act on a terminal.

    It is not markup: hand it to Rich or Textual as `Text`, or with markup off.
    """
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def plain(text: str) -> str:
    """The text with our own symbols spelled in ASCII."""
    return text.translate(_ASCII)


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def shorten(text: str, most: int, ellipsis: str = "…") -> str:
    """At most `most` cells. The cut is in the middle, since names often differ at their ends."""
    if width(text) <= most:
        return text
    keep = min(most, len(text)) - 1
    while keep > 0:
        tail = keep // 3
        if width(cut := text[: keep - tail] + ellipsis + text[len(text) - tail :]) <= most:
            return cut
        keep -= 1
    return ellipsis[: max(most, 0)]


def pad(text: str, cells: int, right: bool = False) -> str:
    """The text filled out to `cells`, and set to the right if asked."""
    fill = " " * (cells - width(text))
    return fill + text if right else text + fill
