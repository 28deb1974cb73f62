import hashlib
import random
import re

import pytest
from stowage import MemoryTree, Vault

RULES = ".stowignore"


class Tree(MemoryTree):
    def __init__(self, files):
        super().__init__(files)
        self.listed = set()

    def listdir(self, path):
        self.listed.add(path)
        return super().listdir(path)


def make(rules, *names):
    files = {f"{base}/{RULES}".lstrip("/"): text.encode() for base, text in rules.items()}
    return Vault(Tree(files | dict.fromkeys(names, b"data")))


def plain(paths):
    return sorted(path for path in paths if not path.endswith(RULES))


CASES = {
    "ticket": ({"": "build/\n!build/reports/*.pdf"}, ["build/reports/q3.pdf"], ["build/reports/x", "build/y"]),
    "later-directory-rule": ({"": "!*.pdf\nbuild/"}, ["a.pdf"], ["build/a.pdf"]),
    "later-include": ({"": "*.log\n!keep/"}, ["keep/a.log"], ["a.log"]),
    "dead-rule-file": ({"": "b/\n!b/k", "b": "!x\nk"}, ["b/k"], ["b/x"]),
    "revived-rule-file": ({"": "b/\n!b/k/", "b/k": "x"}, ["b/k/y"], ["b/k/x"]),
    "backslash-directory": ({"a\\b": "x"}, ["ab/x"], ["a\\b/x"]),
    "stars-directory": ({"**": "/x"}, ["**/a/x"], ["**/x"]),
    "own-directory": ({"a": "a/"}, ["a/x"], ["a/a/x"]),
    "escapes": ({"": "\\!a\n\\#b\nc\\ \nd  \n#e"}, ["c", "#e"], ["!a", "#b", "c ", "d"]),
}


@pytest.mark.parametrize("case", CASES)
def test_selection(case):
    rules, kept, dropped = CASES[case]
    vault = make(rules, *kept, *dropped)
    assert plain(vault.backup()) == sorted(kept)
    vault.purge()
    assert plain(vault.tree.files) == sorted(kept)
    assert len(vault.tree.files) == len(kept) + len(rules)


UNLISTED = {
    "no-negation": ("b/", {""}),
    "earlier-negation": ("!x\nb/", {""}),
    "elsewhere": ("b/\n!c/x", {""}),
    "sibling": ("b/\n!b/k/x", {"", "b", "b/k"}),
    "too-shallow": ("b/\n!/*/x", {"", "b"}),
    "ignored-again": ("b/\n!b/**/x\nb/m/", {"", "b", "b/k"}),
}


@pytest.mark.parametrize("case", UNLISTED)
def test_ignored_directories_are_not_listed(case):
    rules, allowed = UNLISTED[case]
    vault = make({"": rules, "b/m": "!x"}, "b/k/x", "b/m/x", "b/m/n/x")
    vault.backup()
    vault.estimate()
    for path in ["b", "b/m", f"b/m/{RULES}", "b/m/n", RULES]:
        vault.update([path])
    assert vault.tree.listed <= allowed


def test_update_stays_local():
    vault = make({"": ".*"}, "a/b/x", "a/y", "c/z")
    vault.backup()
    vault.tree.listed.clear()
    vault.tree.write(f"a/{RULES}", b"x")
    assert sorted(vault.update([f"a/{RULES}", "c/z"])) == ["a/y", "c/z"]
    assert vault.tree.listed <= {"a", "a/b"}


def test_file_replaced_by_an_ignored_directory():
    vault = make({"": "out/"}, "out")
    vault.backup()
    vault.tree.remove("out")
    vault.tree.write("out/x", b"")
    assert plain(vault.update(["out"])) == []


def shared(rules, texts, *names):
    vault = make(rules, *names)
    vault.tree.files.update({path: text.encode() for path, text in texts.items()})
    vault.backup()
    return vault


def change(vault, texts, reported=None):
    """Write or remove files, report them, and return the directories that were listed."""
    for path, text in texts.items():
        vault.tree.remove(path)
        if text is not None:
            vault.tree.write(path, text.encode())
    vault.estimate()
    vault.explain("a/x")
    vault.tree.listed.clear()
    assert vault.update(reported or list(texts)) == Vault(MemoryTree(vault.tree.files)).backup()
    return vault.tree.listed


def test_shared_rules_stand_in_place_of_the_line():
    rules = {"": "/lib/", "a": "!x\n@use lib/one\n!y", "b": "@use lib/two"}
    vault = shared(rules, {"lib/one": "/x\n@use lib/two\ny", "lib/two": "\nk/z"}, "a/x", "a/k/x", "a/y", "b/k/z")
    assert plain(vault.manifest) == ["a/k/x", "a/y"]
    assert tuple(vault.explain("a/x")) == (True, "lib/one", 1)
    assert tuple(vault.explain("a/y")) == (False, f"a/{RULES}", 3)
    assert tuple(vault.explain("b/k/z")) == (True, "lib/two", 2)
    assert "lib" not in vault.tree.listed


def test_shared_file_used_twice_and_in_a_circle():
    vault = shared({"a": "@use one\n!x\n@use one"}, {"one": "x\n@use two", "two": f"@use one\n@use a/{RULES}"}, "a/x")
    assert tuple(vault.explain("a/x")) == (True, "one", 1)


def test_update_follows_a_shared_file_that_comes_and_goes():
    vault = shared({"": ".*\n/lib/", "a": "@use lib/one", "b": "@use lib/k/two"}, {}, "a/x", "b/x", "c/x")
    assert change(vault, {"lib/one": "@use lib/k/two"}) <= {"a"}
    assert change(vault, {"lib/k/two": "x"}, ["lib/k"]) <= {"a", "b"}
    assert plain(vault.manifest) == ["c/x"]
    assert change(vault, {"lib": None}) <= {"a", "b"}
    assert plain(vault.manifest) == ["a/x", "b/x", "c/x"]


def test_update_remembers_users_that_it_did_not_visit():
    vault = shared({"a": "@use one", "a/k": "@use two", "b": "@use one"}, {"one": ""}, "a/x", "a/k/y", "b/x")
    change(vault, {"a/x": "new"})
    change(vault, {f"b/{RULES}": "@use two"})
    assert change(vault, {"one": "x"}) <= {"a", "a/k"}
    assert change(vault, {"two": "y\nx"}) <= {"a/k", "b"}
    assert plain(vault.manifest) == ["one", "two"]


@pytest.mark.parametrize(
    "texts",
    [{f"a/k/{RULES}": "y"}, {f"a/k/{RULES}": None}, {"one": ""}, {RULES: "k/\n!x"}],
    ids=["edited", "deleted", "indirect", "without-effect"],
)
def test_update_forgets_former_users(texts):
    vault = shared({"a/k": "@use one"}, {"one": "@use two", "two": "x"}, "a/k/x")
    change(vault, texts)
    assert change(vault, {"two": "z"}) == set()


def test_update_learns_of_new_users():
    vault = shared({"": "/a/", "a": "@use one"}, {"one": ""}, "a/x")
    change(vault, {RULES: ""})
    change(vault, {f"b/k/{RULES}": "@use one", "b/k/x": ""}, ["b"])
    assert change(vault, {"one": "x"}) <= {"a", "b/k"}
    assert plain(vault.manifest) == ["one"]


def test_one_rule_file_used_by_another():
    vault = shared({"": "/b/", "a": f"@use b/{RULES}", "b": ""}, {}, "a/x", "b/x")
    assert change(vault, {f"b/{RULES}": "x"}) <= {"a"}
    assert plain(vault.manifest) == []


def test_purge_spares_exactly_the_used_files():
    rules = {"": "/lib/\n/dead/\n*.o", "dead": "@use lib/old", "a": "@use lib/old", "z": ""}
    texts = {"lib/one": "@use lib/two", "lib/two": "!k.o", "lib/old": "@use lib/older", "lib/older": "", "lib/3": ""}
    vault = shared(rules, texts, "z/k.o", "z/x.o")
    vault.tree.write(f"a/{RULES}", b"")
    vault.tree.write(f"z/{RULES}", b"@use lib/one")
    vault.tree.write(f"y/{RULES}", b"@use lib/3")
    vault.purge()
    assert plain(vault.tree.files) == ["lib/3", "lib/one", "lib/two", "z/k.o"]


def covers(pattern, relative, is_dir):
    body = pattern.rstrip("/")
    body = body.lstrip("/") if "/" in body else "**/" + body
    pieces = {"**/": "(?:.+/)?", "**": ".+", "*": "[^/]*", ".": r"\."}
    regex = re.sub(r"\*\*/|\*\*|\*|\.", lambda m: pieces[m[0]], body)
    return re.fullmatch(regex + ("/.+" if pattern.endswith("/") and not is_dir else "(?:/.+)?"), relative)


def model(files, path, is_dir=False):
    names, verdict = path.split("/"), (False, None, None)
    for depth in range(len(names)):
        source = "/".join([*names[:depth], RULES])
        if source not in files or (depth and model(files, "/".join(names[:depth]), True)[0]):
            continue
        for number, line in enumerate(files[source].decode().splitlines(), 1):
            if covers(line.lstrip("!"), "/".join(names[depth:]), is_dir):
                verdict = (not line.startswith("!"), source, number)
    return verdict


def test_random_histories():
    rng = random.Random(5)
    patterns = ["a/", "b", "/a", "a/b/", "*.o", "x", "a/**", "**/b/x", "*/x", ".*", "*", "*/", "b/*/y.o", "a/**/x"]

    def add(tree, base):
        names = [*base, *rng.choices("ab", k=rng.randint(0, 2))]
        if rng.random() < 0.4:
            path = "/".join([*names, RULES])
            data = "\n".join(rng.choice(["", "!"]) + rng.choice(patterns) for _ in range(rng.randint(1, 4)))
        else:
            path, data = "/".join([*names, rng.choice(["x", "y.o"])]), str(rng.random())
        tree.write(path, data.encode())
        return path

    for _ in range(30):
        tree = Tree({})
        for _ in range(12):
            add(tree, [])
        vault = Vault(tree)
        vault.backup()
        for _ in range(4):
            moved = rng.choices("ab", k=rng.randint(1, 2))
            changed = [rng.choice(sorted(tree.files)), "/".join(moved)]
            for path in changed:
                tree.remove(path)
            for _ in range(4):
                add(tree, moved)
            changed.append(add(tree, []))
            rng.shuffle(changed)
            verdicts = {path: model(tree.files, path) for path in tree.files}
            kept = {path: data for path, data in tree.files.items() if not verdicts[path][0]}
            if rng.random() < 0.5:
                assert {path: tuple(vault.explain(path)) for path in tree.files} == verdicts
                assert vault.estimate() == sum(map(len, kept.values()))
            assert vault.update(changed) == {path: hashlib.sha256(data).hexdigest() for path, data in kept.items()}
        add(tree, [])
        spared = {path for path in tree.files if path.endswith(RULES) or not model(tree.files, path)[0]}
        vault.purge()
        assert set(tree.files) == spared
