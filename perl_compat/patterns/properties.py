"""What Perl means by `\\w`, `[:alpha:]` and `\\p{...}`."""

from __future__ import annotations

import re
from functools import lru_cache

from perl_compat.patterns.charsets import ANY, CharSet, Property, from_hex, union
from perl_compat.patterns.unicode14 import CHANGES, NEWER

_NEWER = from_hex(NEWER)


def _listed(ranges: str) -> CharSet:
    return CharSet(from_hex(ranges))


def _property(name: str) -> CharSet:
    """A property of `regex`, with what later versions of Unicode changed put back."""
    added, removed = CHANGES.get(name, ("", ""))
    # Scripts delete text by these, so they alone also treat newer characters as Perl does.
    if name in ("C", "Cn"):
        return _property_without_newer(f"\\P{{{name}}}").inverse()
    if name in ("Graph", "Print"):
        return _property_without_newer(f"\\p{{{name}}}")
    return CharSet(from_hex(added), (Property(f"\\p{{{name}}}", from_hex(removed)),))


def _property_without_newer(escape: str) -> CharSet:
    return CharSet(members=(Property(escape, _NEWER),))


def _escape(escape: str) -> CharSet:
    return CharSet(members=(Property(escape),))


HORIZONTAL_SPACE = _listed("9 20 A0 1680 2000-200A 202F 205F 3000")
VERTICAL_SPACE = _listed("A-D 85 2028-2029")
UNICODE_SPACE = union([HORIZONTAL_SPACE, VERTICAL_SPACE])

ASCII_CLASSES = {
    "alnum": _listed("30-39 41-5A 61-7A"),
    "alpha": _listed("41-5A 61-7A"),
    "ascii": _listed("0-7F"),
    "blank": _listed("9 20"),
    "cntrl": _listed("0-1F 7F"),
    "digit": _listed("30-39"),
    "graph": _listed("21-7E"),
    "lower": _listed("61-7A"),
    "print": _listed("20-7E"),
    "punct": _listed("21-2F 3A-40 5B-60 7B-7E"),
    "space": _listed("9-D 20"),
    "upper": _listed("41-5A"),
    "word": _listed("30-39 41-5A 5F 61-7A"),
    "xdigit": _listed("30-39 41-46 61-66"),
}
_UNICODE_CLASSES = {
    "alnum": union([_property("Alphabetic"), _escape(r"\d")]),
    "alpha": _property("Alphabetic"),
    "ascii": ASCII_CLASSES["ascii"],
    "blank": HORIZONTAL_SPACE,
    "cntrl": _listed("0-1F 7F-9F"),
    "digit": _escape(r"\d"),
    "graph": _property("Graph"),
    "lower": _property("Lowercase"),
    "print": _property("Print"),
    "punct": union([_property("P"), _listed("24 2B 3C-3E 5E 60 7C 7E")]),
    "space": UNICODE_SPACE,
    "upper": _property("Uppercase"),
    "word": _escape(r"\w"),
    "xdigit": _listed("30-39 41-46 61-66 FF10-FF19 FF21-FF26 FF41-FF46"),
}
_PERL_NAMES = {
    "all": ANY,
    "any": ANY,
    "unicode": ANY,
    "assigned": _property("Cn").inverse(),
    "horizspace": HORIZONTAL_SPACE,
    "vertspace": VERTICAL_SPACE,
    "perlspace": ASCII_CLASSES["space"],
    "perlword": ASCII_CLASSES["word"],
    "spaceperl": _UNICODE_CLASSES["space"],
    "xperlspace": _UNICODE_CLASSES["space"],
}


def _by_alias(table: str) -> dict[str, str]:
    """From `"Name alias, ..."`, a map from each loosely written name to the first."""
    entries = (entry.split() for entry in table.split(","))
    return {_loose(alias): names[0] for names in entries for alias in names}


def _loose(name: str) -> str:
    return "".join(name.replace("_", "").replace("-", "").lower().split())


_CATEGORIES = _by_alias(
    """L Letter, LC Cased_Letter L&, Lu Uppercase_Letter, Ll Lowercase_Letter, Lt Titlecase_Letter,
    Lm Modifier_Letter, Lo Other_Letter, M Mark Combining_Mark, Mn Nonspacing_Mark, Mc Spacing_Mark,
    Me Enclosing_Mark, N Number, Nd Decimal_Number Digit, Nl Letter_Number, No Other_Number,
    P Punctuation Punct, Pc Connector_Punctuation, Pd Dash_Punctuation, Ps Open_Punctuation,
    Pe Close_Punctuation, Pi Initial_Punctuation, Pf Final_Punctuation, Po Other_Punctuation,
    S Symbol, Sm Math_Symbol, Sc Currency_Symbol, Sk Modifier_Symbol, So Other_Symbol, Z Separator,
    Zs Space_Separator, Zl Line_Separator, Zp Paragraph_Separator, C Other, Cc Control Cntrl,
    Cf Format, Cs Surrogate, Co Private_Use, Cn Unassigned"""
)
_BINARY = _by_alias(
    """Alphabetic Alpha, Lowercase Lower, Uppercase Upper, Cased, Case_Ignorable CI, Math, Dash,
    White_Space WSpace Space, Hex_Digit Hex, ASCII_Hex_Digit AHex, Quotation_Mark QMark,
    Ideographic Ideo, Unified_Ideograph UIdeo, Radical, Diacritic Dia, Extender Ext,
    Terminal_Punctuation Term, Sentence_Terminal STerm, Emoji, Emoji_Presentation EPres,
    Emoji_Modifier EMod, Emoji_Modifier_Base EBase, Emoji_Component EComp, Regional_Indicator RI,
    ID_Start IDS, ID_Continue IDC, XID_Start XIDS, XID_Continue XIDC, Soft_Dotted SD,
    Default_Ignorable_Code_Point DI, Noncharacter_Code_Point NChar, Bidi_Control BidiC,
    Bidi_Mirrored BidiM, Join_Control JoinC, Variation_Selector VS, Pattern_Syntax PatSyn,
    Pattern_White_Space PatWS, Hyphen"""
)
_TRUE = ("y", "yes", "t", "true")
_FALSE = ("n", "no", "f", "false")


def posix_class(name: str, unicode: bool, ignore_case: bool) -> CharSet:
    if ignore_case and name in ("lower", "upper"):
        return _property("Cased") if unicode else ASCII_CLASSES["alpha"]
    return (_UNICODE_CLASSES if unicode else ASCII_CLASSES)[name]


@lru_cache(maxsize=256)
def unicode_property(written: str, ignore_case: bool) -> CharSet | None:
    """The set that `\\p{written}` matches, or None for a property that is not known here."""
    written = re.sub(r"(?i)(?<![a-z])(is)?l_$", "LC", written.strip())
    if not re.fullmatch(r"(?a)[\w\s&-]+([=:][\w\s&-]+)?", written):
        return None
    key, _, value = _loose(written).replace(":", "=").rpartition("=")
    if key:
        return _compound(key.removeprefix("is"), value, ignore_case)
    return (
        _single(value, ignore_case)
        or _single(value.removeprefix("is"), ignore_case)
        or _known("Block", value.removeprefix("in"))
        or _known("Block", value.removeprefix("is"))
    )


def _single(name: str, ignore_case: bool) -> CharSet | None:
    if name in _PERL_NAMES:
        return _PERL_NAMES[name]
    if name in _CATEGORIES:
        return _compound("gc", name, ignore_case)
    prefix, _, posix_name = name.rpartition("posix")
    if prefix in ("", "x") and posix_name in ASCII_CLASSES:
        return posix_class(posix_name, not name.startswith("posix"), ignore_case)
    if name in ("title", "titlecase"):
        return _property("Cased" if ignore_case else "Lt")
    if name in _BINARY:
        return _compound(name, "yes", ignore_case)
    return _compound("scx", name, ignore_case)


def _compound(key: str, value: str, ignore_case: bool) -> CharSet | None:
    if key in ("gc", "generalcategory", "category") and value in _CATEGORIES:
        category = _CATEGORIES[value]
        if ignore_case and category == "Lt":
            return _property("Cased")
        return _property("LC" if ignore_case and category in ("Lu", "Ll") else category)
    if key in _BINARY and value in _TRUE + _FALSE:
        name = _BINARY[key]
        chars = _property("Cased" if ignore_case and name in ("Lowercase", "Uppercase") else name)
        return chars if value in _TRUE else chars.inverse()
    if key in ("scx", "scriptextensions"):
        for name in CHANGES:
            if name.startswith("scx=") and value in _loose(name[4:]).split("|"):
                added, removed = map(from_hex, CHANGES[name])
                return CharSet(added, (Property(f"\\p{{{name.split('|')[0]}}}", removed),))
        return _known("scx", value)
    if key in ("lb", "linebreak") and value in ("hy", "hyphen"):  # NIST's mteval uses it
        return _listed("2D")
    if key in ("sc", "script"):
        return _known("Script", value)
    return _known("Block", value) if key in ("blk", "block") else None


def _known(key: str, value: str) -> CharSet | None:
    import regex

    name = f"{key}={value.capitalize()}"
    try:
        regex.compile(f"\\p{{{name}}}")
    except (regex.error, OverflowError):  # it reads "inf" as a number
        return None
    return _property(name)
