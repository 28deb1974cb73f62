import gzip
import json
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hand_minutes import fit
from harness.taskgen.git import Repository
from harness.taskgen.instructions import (
    Diff,
    Review,
    clean_message,
    hand_minutes,
    minutes,
    read_diff,
    review,
    save_message,
)
from harness.taskgen.swe_bench import HAND_MINUTES
from tests.support.files import shared
from tests.support.repositories import commit


def patch_of(path, added, removed=""):
    lines = [f"-{line}\n" for line in removed.splitlines()] + [f"+{line}\n" for line in added.splitlines()]
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n{''.join(lines)}"


PYTHON = Diff(
    patch_of(
        "shop.py",
        "def total(items, with_vat=False):\n"
        '    """As in sum(one.price for one)."""\n'
        "    cents = round_half_even(max(items.prices, default=0))\n"
        '    raise ValueError("No price (in cents) given")\n'
        "    return self._ledger.add(cents)",
        "def total(items):",
    ),
    patch_of("tests/test_shop.py", 'assert total(cart, with_vat=True)\nraises(match="No price (in cents) given")'),
    "def total(items):\n    return self._ledger.add(items.prices)\n",
)
TYPESCRIPT = Diff(
    patch_of(
        "src/url.ts",
        "export interface Options {\n  keepHash?: boolean;\n}\n"
        "export function trimUrl(\n  input: string,\n  opts: Options = {},\n): string {\n"
        "  if (input) {\n    return splitParts(input).filter(Boolean);\n  }\n}\n"
        "export const isBlank = (text: string) => !text;\n"
        "class Url {\n  withPort(port: number): Url {\n  }\n}",
    ),
    patch_of("test/url.test.ts", "if (isBlank(a)) expect(trimUrl(a, { keepHash: true })).toBe(url.withPort(1));"),
)


@pytest.mark.parametrize(
    ("diff", "names"), [(PYTHON, ["with_vat"]), (TYPESCRIPT, ["isBlank", "keepHash", "trimUrl", "withPort"])]
)
def test_a_message_is_thin_until_it_gives_each_new_name_that_the_tests_use(diff, names):
    text = "The result is wrong for an empty input."
    assert f"the tests use {', '.join(names)}, which" in review(text, diff).thin
    assert review(f"{text} Offer {' and '.join(names)}.", diff) == Review("", "")


def test_a_link_does_not_make_a_short_message_long():
    assert review("Fix it https://a.example/b/cd/ef/gh", Diff("", "")).thin == "the message has only 2 words"


@pytest.mark.parametrize(
    ("diff", "text", "reason"),
    [
        (PYTHON, "It needs `max( items.prices, default = 0 )`.", "it quotes `max( items.prices`"),
        (PYTHON, "Totals should go through round_half_even.", "it names round_half_even"),
        (PYTHON, "The _ledger is given the wrong amount.", "it names _ledger"),
        (PYTHON, "Mend totals by using whole cents", "it says how"),
        (TYPESCRIPT, "Drop empty parts with `.filter(Boolean)`", "it quotes `.filter(Boolean)`"),
        (TYPESCRIPT, "A new splitParts does the work", "it names splitParts"),
        (TYPESCRIPT, "fix(trimUrl): use optional chaining", "it says how"),
    ],
)
def test_the_fixs_code_names_and_method_are_leaks(diff, text, reason):
    assert review(text, diff).leaky.startswith(reason)


@pytest.mark.parametrize(
    ("diff", "text"),
    [
        (PYTHON, "Add `total(items, with_vat=False)`. It returns 3 instead of 4."),
        (PYTHON, 'It should raise "No price (in cents) given", as total(cart, with_vat=True) shows.'),
        (PYTHON, "As in sum(one.price for one)."),
        (TYPESCRIPT, "Add `trimUrl(input: string, opts: Options = {}): string` and `isBlank = (text: string)`."),
    ],
)
def test_a_symptom_a_signature_and_what_tests_or_docs_say_are_no_leaks(diff, text):
    assert review(text, diff).leaky == ""


@pytest.mark.parametrize(
    ("message", "cleaned"),
    [
        ("Merge pull request #7 from ann/totals\n\nRound totals", "Round totals"),
        (
            "Merge branch 'totals' into 'main'\r\n\r\nRound totals\r\n\r\nCloses #3\r\n\r\nSee merge request a/b!4",
            "Round totals",
        ),
        (
            "Round (#7)\n\n* Round\n\n* Keep cents\n\n* Update changelog\n\n---------\n\nCo-authored-by: A <a@b>",
            "Round\n\n* Keep cents",
        ),
        ("Round\n\n(cherry picked from commit 12ab)\n\n# Conflicts:\n#\tshop.py", "Round"),
        ("Round\n\nFixes #3, where 1.005 gave 1.\nNote: stay exact\n\n    total(1)", None),
        ("Fixes #3", None),
    ],
)
def test_trailers_and_boilerplate_are_dropped_and_prose_is_kept(message, cleaned):
    assert clean_message(message) == (cleaned or message)


@settings(max_examples=40)
@given(st.text(), st.text(), st.text(alphabet='def x(,=)"\n {}:'))
def test_any_message_and_any_patch_can_be_reviewed(message, patch, code):
    cleaned = clean_message(message)
    assert bool(cleaned) == bool(message.strip())
    assert "\n" not in str(review(cleaned + code, Diff(patch_of("a.py", code) + patch, patch)))


def test_a_diff_has_only_the_source_and_the_names_that_are_new_to_its_files(tmp_path):
    old = "def apply(): pass\n" + "\n" * 20
    commit(tmp_path, {"calc.py": old, "my dir/q.sql": "-- a\n"})
    files = {
        "calc.py": old + "class Adder:\n    def apply(self): pass\n",
        "my dir/q.sql": "++ b\n",
        "blob.py": b"\0\xff",
        "CHANGELOG.md": "Adder\n",
        "tests/test_a.py": "Adder().apply()\n",
    }
    diff = read_diff(Repository(tmp_path), commit(tmp_path, files))
    assert (diff.source_lines, diff.interface) == (4, ["Adder"])


def test_a_reason_stays_inside_its_comment(tmp_path):
    (tmp_path / "task.toml").write_text('tags = ["mined"]\n')
    save_message(tmp_path, "Round", Review("", 'it says\nkind = "x"\x1b'))
    assert tomllib.loads((tmp_path / "task.toml").read_text()) == {"tags": ["mined", "leaky"]}


def test_the_fit_finds_the_mean_of_skewed_times():
    rng = np.random.default_rng(0)
    lines = rng.integers(1, 100, 50_000).astype(float)
    assert fit(lines, 5 * (1 + lines) ** 0.5 * rng.exponential(size=len(lines))) == pytest.approx((5, 0.5), rel=0.05)


def test_the_guess_is_the_fit_to_the_labels_and_has_their_mean():
    records = [
        json.loads(line) for line in gzip.decompress(shared("swe-bench-verified.jsonl.gz").read_bytes()).splitlines()
    ]
    lines = np.array([Diff(record["patch"], "").source_lines for record in records])
    labels = np.array([HAND_MINUTES[record["difficulty"]] for record in records])
    assert fit(lines, labels) == pytest.approx((minutes.SCALE, minutes.POWER), rel=0.01)
    assert np.mean([hand_minutes(one) for one in lines]) == pytest.approx(labels.mean(), rel=0.02)
