"""Perl's own table of regex tests, t/re/re_tests."""

import json

import regex
from support import SHARED, needs_shared

from perl_compat.errors import PerlSyntaxError, UnsupportedError
from perl_compat.patterns import translate


def outcomes(case):
    subject = case.get("subject", "")
    try:
        # Perl holds a subject as text only if it has a wide character.
        unicode = max(subject, default="") > "\xff"
        translation = translate(case["pattern"], case["flags"], unicode=unicode)
    except PerlSyntaxError:
        return {"invalid"}
    both = (translation.compile().search(subject), regex.search(translation.source, subject))
    return {found and (found.start(), found[0], *found.groups()) for found in both}


def expected(case):
    if case.get("error"):
        return "invalid"
    return (case["start"], *case["groups"]) if case["matches"] else None


@needs_shared
def test_each_row_matches_or_is_refused():
    with open(SHARED / "cases" / "perl-re-tests.jsonl", encoding="utf-8") as rows:
        cases = [json.loads(row) for row in rows]
    different, refused = [], 0
    for case in cases:
        try:
            if outcomes(case) != {expected(case)}:
                different.append(case["line"])
        except UnsupportedError:
            refused += 1
    print(f"{len(cases)} rows: {refused} refused, {len(different)} different")
    assert different == []
    assert refused <= 0.04 * len(cases)
