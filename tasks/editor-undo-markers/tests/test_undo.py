import contextlib
import random
import re

import pytest
from draftpad import Document, commands
from draftpad.selection import Selection, normalise


def test_delete_lines():
    doc = Document("one\ntwo\nthree\nfour\n")
    doc.markers.add("break", 5)
    doc.select((12, 1))
    commands.delete_lines(doc)
    assert doc.text == "four\n"
    doc.undo()
    assert (doc.markers.position("break"), doc.selections) == (5, ((12, 1),))


def test_snippet_caret_is_part_of_the_step():
    doc = Document("a b")
    doc.select((2, 3))
    commands.insert_snippet(doc, "f($0)")
    doc.undo()
    assert doc.selections == ((2, 3),)
    doc.redo()
    assert (doc.text, doc.selections) == ("a f()", ((4, 4),))


def test_marker_added_later_survives_undo_and_redo():
    doc = Document("ab")
    doc.insert(1, "12345")
    doc.markers.add("m", 3)
    doc.undo()
    assert doc.markers.position("m") == 1
    doc.redo()
    assert doc.markers.position("m") == 3


@pytest.mark.parametrize(("readd", "expected"), [(False, 3), (True, 1)])
def test_marker_identity(readd, expected):
    doc = Document("abcdefg")
    doc.markers.add("m", 3)
    doc.delete(1, 5)
    doc.markers.move("m", 0)
    (doc.markers.add if readd else doc.markers.move)("m", 1)
    doc.undo()
    assert doc.markers.position("m") == expected


def test_failed_group_does_not_end_a_run_of_typing():
    doc = Document("")
    doc.type("a")
    with pytest.raises(KeyError), doc.group():
        doc.select((0, 1))
        doc.type("x")
        raise KeyError
    doc.type("b")
    assert doc.text == "ab"
    doc.undo()
    assert doc.text == ""


class Model:
    """The README, done the slow way, driven alongside a real document."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.text = "abcabcaabb"
        self.doc = Document(self.text)
        self.sel = (Selection(0, 0),)
        self.marks, self.done, self.undone = {}, [], []
        self.typing = False
        self.serial = 0

    def run(self, start, old, new, seen=None):
        def follow(pos, gravity="right"):
            if start <= pos <= start + len(old):
                return start + (len(new) if gravity == "right" else 0)
            return pos if pos < start else pos + len(new) - len(old)

        self.text = self.text[:start] + new + self.text[start + len(old) :]
        self.sel = normalise(Selection(follow(a), follow(b)) for a, b in self.sel)
        record = {}
        for mark in self.marks.values():
            key, pos, gravity = mark
            mark[1] = (seen or {}).get((key, pos), follow(pos, gravity))
            record[key, mark[1]] = pos
        return start, new, old, record

    def flip(self, edits):
        return [self.run(*edit) for edit in reversed(edits)]

    def pos(self):
        return self.rng.randint(0, len(self.text))

    def act(self, kind, depth):
        rng, doc = self.rng, self.doc
        name, new = rng.choice("pqrs"), rng.choice(["a", "bc", "cab", ""])
        edits = []
        if kind == "add":
            self.serial += 1
            self.marks[name] = [self.serial, self.pos(), rng.choice(["left", "right"])]
            doc.markers.add(name, *self.marks[name][1:])
        elif kind == "move" and name in self.marks:
            self.marks[name][1] = self.pos()
            doc.markers.move(name, self.marks[name][1])
        elif kind == "remove" and name in self.marks:
            del self.marks[name]
            doc.markers.remove(name)
        elif kind == "select":
            pairs = [Selection(self.pos(), self.pos()) for _ in range(rng.randint(1, 2))]
            doc.select(*pairs)
            self.sel, self.typing = normalise(pairs), False
        elif kind == "replace":
            a, b = sorted((self.pos(), self.pos()))
            doc.replace(a, b, new)
            edits = [self.run(a, self.text[a:b], new)] if new or a < b else []
        elif kind == "type":
            doc.type(new or "c")
            edits = [self.run(s.start, self.text[s.start : s.end], new or "c") for s in self.sel[::-1]]
        elif kind == "all":
            doc.replace_all("ab", new)
            edits = [self.run(m.start(), "ab", new) for m in list(re.finditer("ab", self.text))[::-1]]
        elif kind == "group" and depth < 2:
            before = self.sel, self.typing
            with contextlib.suppress(ZeroDivisionError), doc.group():
                for _ in range(3):
                    edits += self.act(rng.choice(KINDS), depth + 1)
                if rng.random() < 0.4:
                    self.flip(edits)
                    edits, (self.sel, self.typing) = [], before
                    raise ZeroDivisionError
        return edits

    def step(self):
        kind = self.rng.choice(KINDS + ["undo"] * 5 + ["redo"] * 4)
        before = self.sel
        if kind in ("undo", "redo"):
            source, target = (self.done, self.undone) if kind == "undo" else (self.undone, self.done)
            if source:
                assert getattr(self.doc, kind)()
                edits, wanted, other = source.pop()
                target.append([self.flip(edits), other, wanted])
                self.sel, self.typing = wanted, False
        elif edits := self.act(kind, 0):
            if kind == "type" and self.typing:
                earlier, before, _ = self.done.pop()
                edits = earlier + edits
            self.done.append([edits, before, self.sel])
            self.undone, self.typing = [], kind == "type"


KINDS = [
    "add",
    "add",
    "move",
    "remove",
    "select",
    "replace",
    "replace",
    "type",
    "type",
    "type",
    "all",
    "group",
    "group",
]


@pytest.mark.parametrize("batch", range(4))
def test_random_editing(batch):
    for seed in range(batch * 20, batch * 20 + 20):
        model = Model(seed)
        doc = model.doc
        for _ in range(60):
            model.step()
            assert (doc.text, tuple(doc.selections)) == (model.text, model.sel)
            places = sorted((mark[1], name) for name, mark in model.marks.items())
            assert sorted((doc.markers.position(n), n) for n in doc.markers.names()) == places
            low = model.pos()
            assert doc.markers.between(low, low + 3) == [n for p, n in places if low <= p <= low + 3]
