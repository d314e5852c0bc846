"""The labels of the Penn Treebank, with the additions of its later editions."""

from __future__ import annotations

ROOT = "ROOT"
UNKNOWN = "X"

_WORD_TAGS = """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX
    . , : `` '' # $ -LRB- -RRB-
"""
_PHRASE_LABELS = """
    ROOT S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP
    WHADJP WHADVP WHNP WHPP X EDITED META
"""
TAGS = frozenset(_WORD_TAGS.split())
PHRASES = frozenset(_PHRASE_LABELS.split())
LABELS = TAGS | PHRASES

_OTHER_SPELLINGS = {"(": "-LRB-", ")": "-RRB-", "LRB": "-LRB-", "RRB": "-RRB-"}


def plain_label(label: str) -> str:
    """Put a label in capitals, without function tags or indices: `np-SBJ=2` gives `NP`."""
    label = label.upper()
    if label in LABELS:
        return label
    if not label.startswith("-"):
        label = label.split("-")[0].split("=")[0].split("|")[0] or label
    return _OTHER_SPELLINGS.get(label) or label.replace("(", "").replace(")", "") or UNKNOWN
