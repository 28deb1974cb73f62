import json
import random
import re

import pytest
from sift import Index, QueryError, SavedSearches, fields_used, matches, parse, rename_field, simplify, to_text

MATCHES = {
    "bare-backslash": (r"path~logs\*.txt", r"Logs\a.txt", "logs*.txt"),
    "literal": (r'path~"what\? *"', "what? now", "whats now"),
    "escaped-backslash": (r"path~'a\\*'", r"a\b", "a*"),
    "both": (r'path~"a\\\*"', "a\\*", r"a\b"),
    "whole": ("path~a?", "a\n", "ab\n"),
    "brackets": ("path~[ab].*", "[ab].c", "a.c"),
    "folded": ("path~ma??", "Maß", "Mas"),
    "empty": ('path~""', "", "a"),
}


@pytest.mark.parametrize("case", MATCHES)
def test_matching(case):
    text, yes, no = MATCHES[case]
    assert matches(parse(text), {"path": yes})
    assert not matches(parse(text), {"path": no})


@pytest.mark.parametrize("text", ["path~", "~a", "size~a", "tag~OR", "tag:a~b", r'tag:"\*"', r'"\?"', r'tag~"\d"'])
def test_errors(text):
    with pytest.raises(QueryError):
        parse(text)


PRINTED = [
    (r"path ~ 'a\\**'", r"path~a\**"),
    (r"path~'a\*'", r'path~"a\*"'),
    (r"""path~'\\ "\'\n?'""", r'''path~"\\ \"'\n?"'''),
    ("path~'OR'", 'path~"OR"'),
    ("path~'~*' 'a~b' tag='~'", 'path~"~*" AND "a~b" AND tag="~"'),
    ("tag:'a*' tag='b ?'", 'tag:a* AND tag="b ?"'),
]
SIMPLIFIED = [
    ("tag~a*?*?b**", "tag~a??*b*"),
    (r'tag~"*\**?\?"', r'tag~"*\*?*\?"'),
    (r'tag~"a\*\\"', "tag=a*\\"),
    ("tag~A OR tag=a", "tag=A"),
    ("tag~ß*? tag~SS?*", "tag~ß?*"),
    (r'tag~"?\*" OR tag~?* OR tag~?\*', r'tag~"?\*" OR tag~?* OR tag~?\*'),
    ("NOT tag~*", "NOT tag~*"),
]


def test_printing():
    for text, expected in PRINTED:
        assert to_text(parse(text)) == expected


def test_simplifying():
    for text, expected in SIMPLIFIED:
        assert to_text(simplify(parse(text))) == expected


def test_fields():
    query = parse("NOT body~a* OR tag=b")
    assert fields_used(query) == {"body", "tag"}
    assert rename_field(query, "body", "title") == parse("NOT title~a* OR tag=b")


OLD = [
    ("title~a*", '"title~a*"'),
    (r"path:~\docs\ OR NOT ~", r'path:"~\\docs\\" OR NOT "~"'),
    (r'body="a ~b \"c~\"" AND OR~', r'body="a ~b \"c~\"" AND "OR~"'),
]


@pytest.mark.parametrize("version", [1, 2])
def test_old_saved_searches(version):
    pairs = [*OLD, ("label=a~b label~'c'", 'tag="a~b" "label~" c')] if version == 1 else OLD
    saved = SavedSearches.loads(json.dumps({"version": version, "searches": {old: old for old, _ in pairs}}))
    saved.save("new", "title~a*")
    for each in (saved, SavedSearches.loads(saved.dumps())):
        assert each.get("new") == parse("title~a*")
        for old, meaning in pairs:
            assert each.get(old) == parse(meaning)


def test_random_queries():
    rng = random.Random(3)
    alphabet = "aAsß\\*?\"' ~\nn"
    documents = [
        {"tag": ["".join(rng.choices(alphabet, k=rng.randint(0, 3))) for _ in range(rng.randint(0, 2))]}
        for _ in range(25)
    ] + [{}]
    index = Index()
    for number, document in enumerate(documents):
        index.add(number, document)
    atoms = [("*", ".*"), ("?", ".")] * 5
    for char in alphabet:
        written = "\\n" if char == "\n" else "\\" + char if char in "\\*?\"'" else char
        atoms.append((written, re.escape(char.casefold())))

    def build(depth):
        if depth == 0:
            chosen = rng.choices(atoms, k=rng.randint(0, 4))
            mark, regex = rng.choice("\"'"), re.compile("".join(r for _, r in chosen), re.DOTALL)
            found = {n for n, d in enumerate(documents) if any(regex.fullmatch(v.casefold()) for v in d.get("tag", []))}
            return f"tag~{mark}{''.join(w for w, _ in chosen)}{mark}", found
        (a, left), (b, right) = build(depth - 1), build(rng.randrange(depth))
        return rng.choice([(f"({a} OR {b})", left | right), (f"({a} NOT {b})", left - right)])

    for _ in range(120):
        text, expected = build(rng.randint(0, 2))
        query = parse(text)
        simple = simplify(query)
        assert simplify(simple) == simple
        for tree in (query, simple):
            assert len({tree, parse(to_text(tree))}) == 1, text
            assert index.search(tree) == expected, text
            assert {n for n, document in enumerate(documents) if matches(tree, document)} == expected, text
