"""Random trees and tagged lines, with the words that could be mistaken for structure."""

from hypothesis import strategies as st

WORDS = st.sampled_from(
    [
        *("the", "The", "a", "this", "dog", "dog", "7", "12/5", "x{NN}", "a|b", "<b", "&apos;s"),
        *("-LRB-", "form-LRB-s-RRB-", "-LSB-", "no\N{NO-BREAK SPACE}break", "é\u2028", "%s", "\\1"),
    ]
)
TAGS = st.sampled_from(["DT", "NN", "NNS", "JJ", "CD", "PRP$", "VB", "VBZ", "MD", "TO", "IN", ","])
PHRASES = st.sampled_from(["NP", "PP", "VP", "S", "SBAR", "ADJP", "ADVP"])


def _phrase(label, children):
    return f"({label} {' '.join(children)})"


def _governed_verb(opener, children):
    return _phrase("VP", [opener, _phrase("VP", ["(VB go)", *children])])


def penn_trees():
    def grow(nodes):
        sisters = st.lists(nodes, min_size=1, max_size=4)
        openers = st.sampled_from(["(TO to)", "(MD will)"])
        return st.builds(_phrase, PHRASES, sisters) | st.builds(_governed_verb, openers, sisters)

    leaves = st.builds("({} {})".format, TAGS, WORDS)
    nodes = st.recursive(leaves | st.builds("(NP {})".format, leaves), grow, max_leaves=15)
    return st.builds("(ROOT {})".format, grow(nodes))


def tagged_lines():
    return st.lists(st.tuples(WORDS, TAGS), max_size=12)
