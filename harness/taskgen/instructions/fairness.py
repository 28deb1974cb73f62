"""Whether an instruction says too little for its tests, or gives its fix away. Both are guesses from the wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.formatting import count
from harness.taskgen.instructions.diff import Diff, words
from harness.text import excerpt

MIN_WORDS = 5
QUOTED_TOKENS = 5
_TOKEN = re.compile(r"\w+|\S")
_CODE_NAME = re.compile(r"\b(?:\w*_\w+|[a-z]+[A-Z]\w*)\b|(?<=\w\.)[A-Za-z]\w+(?=\()")
_METHOD = re.compile(
    r"""(?:^(?:[*-][ ])?|^[^\n:]{1,50}:[ ])(?:use|cast|wrap|bind|cache|move|replace|switch[ ]to|early[ ]return)[ ].*
      | \b(?:by[ ](?:using|calling|checking|adding|removing|replacing|wrapping|moving|switching|copying)
          | (?:fix|solution)[ ](?:is|would[ ]be)[ ]to | root[ ]cause | internally)\b.*""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Review:
    """Each field is a reason, or empty where nothing shows."""

    thin: str
    leaky: str

    @property
    def findings(self) -> dict[str, str]:
        """By tag."""
        return {tag: reason for tag, reason in (("thin", self.thin), ("leaky", self.leaky)) if reason}

    def __str__(self) -> str:
        return "; ".join(f"{tag}: {reason}" for tag, reason in self.findings.items())


def review(text: str, diff: Diff) -> Review:
    return Review(_why_thin(text, diff), _why_leaky(text, diff))


def _why_thin(text: str, diff: Diff) -> str:
    if names := sorted(set(diff.interface) - words(text)):
        return f"the tests use {', '.join(names[:5])}, which the message does not mention"
    said = re.findall(r"[^\W\d]{2,}", re.sub(r"https?://\S+", "", text))
    return f"the message has only {count(len(said), 'word')}" if len(said) < MIN_WORDS else ""


def _why_leaky(text: str, diff: Diff) -> str:
    if code := _quoted_code(text, diff):
        return f"it quotes `{excerpt(code, 60)}` from the fix"
    if names := _inner_names(text, diff):
        return f"it names {', '.join(names[:5])}, which the fix uses and the tests do not"
    if method := _METHOD.search(text):
        return f'it says how: "{excerpt(method[0], 60)}"'
    return ""


def _quoted_code(text: str, diff: Diff) -> str:
    """Signatures, and whatever the tests or the old code also hold, are fair to quote."""
    quotes = dict(_phrases(text))
    added = quotes.keys() & {phrase for phrase, _ in _phrases(diff.added_bodies)}
    if not added:
        return ""
    secret = added - {phrase for phrase, _ in _phrases(f"{diff.old_text}\n{diff.new_tests}")}
    return next((quote for phrase, quote in quotes.items() if phrase in secret), "")


def _phrases(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each run of tokens that looks like code, and how the text spells it."""
    for line in text.split("\n"):
        tokens = list(_TOKEN.finditer(line))
        for run in zip(*(tokens[start:] for start in range(QUOTED_TOKENS)), strict=False):
            phrase = tuple(token[0] for token in run)
            if {"(", "=", "[", "<", ">"} & set(phrase) and sum(map(str.isidentifier, phrase)) >= 2:
                yield phrase, line[run[0].start() : run[-1].end()]


def _inner_names(text: str, diff: Diff) -> list[str]:
    """Names that only someone who had seen the fix would know: its new ones, and the private ones that it touches."""
    new = words(diff.added_code) - words(diff.old_text)
    private = {name for name in words(diff.changed_code) if name.startswith("_")}
    inner = set(_CODE_NAME.findall(text)) & (new | private) - words(diff.tests)
    return sorted(name for name in inner if not name.startswith("__"))
