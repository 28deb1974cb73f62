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


def test_fragile_marker_is_hidden_and_comes_back():
    doc = Document("abcdefg")
    for name, pos in [("edge", 1), ("inside", 3), ("removed", 3), ("replaced", 3)]:
        doc.markers.add(name, pos, fragile=True)
    doc.delete(1, 5)
    assert doc.markers.names() == doc.markers.between(0, 3) == ["edge"]
    with pytest.raises(KeyError):
        doc.markers.position("inside")
    doc.markers.remove("removed")
    doc.markers.add("replaced", 0)
    doc.insert(0, "xy")
    doc.undo()
    doc.undo()
    assert doc.markers.between(0, 7) == ["replaced", "edge", "inside"]
    assert doc.markers.position("inside") == 3


def test_only_the_edit_that_last_hid_a_marker_shows_it():
    doc = Document("abcdefg")
    doc.delete(0, 4)
    doc.insert(1, "1234")
    doc.markers.add("m", 3, fragile=True)
    doc.undo()
    doc.undo()
    assert doc.markers.names() == []
    doc.markers.move("m", 2)
    doc.redo()
    doc.redo()
    assert doc.markers.names() == []
    doc.undo()
    doc.undo()
    assert doc.markers.position("m") == 2


def test_an_equal_edit_is_not_the_same_edit():
    doc = Document("ab")
    doc.insert(1, "123")
    doc.markers.add("m", 2, fragile=True)
    doc.undo()
    doc.insert(1, "123")
    doc.undo()
    doc.redo()
    assert doc.markers.names() == []
    doc.markers.move("m", 0)
    assert doc.markers.names() == ["m"]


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
            key, pos, gravity, fragile, hider = mark
            if hider is not None:
                if hider is seen:
                    mark[4] = None
                continue
            if fragile and start < pos < start + len(old):
                mark[4] = record
                continue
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
            self.marks[name] = [self.serial, self.pos(), rng.choice(["left", "right"]), rng.random() < 0.5, None]
            _, pos, gravity, fragile, _ = self.marks[name]
            doc.markers.add(name, pos, gravity, **({"fragile": True} if fragile else {}))
        elif kind == "move" and name in self.marks:
            self.marks[name][1], self.marks[name][4] = self.pos(), None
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
            places = sorted((mark[1], name) for name, mark in model.marks.items() if mark[4] is None)
            assert sorted((doc.markers.position(n), n) for n in doc.markers.names()) == places
            low = model.pos()
            assert doc.markers.between(low, low + 3) == [n for p, n in places if low <= p <= low + 3]
