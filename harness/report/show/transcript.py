"""One episode from its instruction to its diff."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import pandas as pd

from harness.analysis import EpisodeTable
from harness.formatting import count, duration, labelled
from harness.records import Attempt, AttemptText, Episode, Exchange, Message, ToolCall, Transcript, Turn
from harness.report.show.listing import episode_rows, notes_on_minutes, print_origin
from harness.report.show.screen import Screen
from harness.text import excerpt, parse_json

LINES = 10
"""Of a reply, an argument or a result."""
EVIDENCE_LINES = 120
"""Of the instruction and the diff, which show what was asked and what was done."""
TEST_LINES = 40
LINE_CHARS = 500
INLINE_CHARS = 100
_DIFF_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}


def print_episode(
    episode: Episode, transcript: Transcript | None, trials: pd.DataFrame, episodes: EpisodeTable, full: bool
) -> None:
    """`trials` has the rows of every trial of its configuration and task."""
    screen = Screen()
    name = labelled(episode.config, bool(trials.simulated.any()))
    screen.say(f"{name} on {episode.task}, trial {episode.trial}", "bold")
    print_origin(screen, trials, episodes)
    if episode.agent:
        screen.say(f"Agent: {episode.agent} {episode.agent_version or ''}".strip())
    screen.say()
    screen.table(episode_rows(trials, episodes, names=False))
    for note in notes_on_minutes(trials):
        screen.say(note, "dim")
    printer = _Printer(screen, episode, full)
    if transcript:
        printer.transcript(transcript)
    else:
        printer.without_transcript(is_imported=episodes.basis == "imported")
    if printer.has_shortened:
        screen.say("Some text was left out. --full prints all that is stored.", "dim")
    if len(trials) > 1:
        screen.say(f"This was trial {episode.trial}, of {len(trials)} stored. --trial N prints another.", "dim")


@dataclass
class _Printer:
    screen: Screen
    episode: Episode
    full: bool
    has_shortened: bool = False
    _turns: int = 0
    _conversations: set[int] = field(default_factory=set)

    def transcript(self, transcript: Transcript) -> None:
        messages, texts = transcript.messages, transcript.attempts
        self._conversations = {message.conversation for message in messages}
        if not texts:
            self._messages(messages, "Instruction")
        for number, text in enumerate(texts, 1):
            is_last = number == len(texts)
            self._heading(f"=== Attempt {number} of {len(texts)} ===")
            own = messages[text.first_message : None if is_last else texts[number].first_message]
            self._messages(
                own or [Message(role="user", text=text.message)], "Follow-up" if number > 1 else "Instruction"
            )
            if not is_last:
                for attempt in self.episode.attempts[number - 1 : number]:
                    self._heading(f"Attempt {number}: {self._ending(attempt)}")
                self._evidence(text, "Diff so far")
        self._section("The agent's last output", transcript.agent_output, TEST_LINES)
        self._evidence(transcript, "Diff")
        self._result()

    def without_transcript(self, is_imported: bool) -> None:
        reason = "It is missing or damaged" if self.episode.transcript else "The run was stored without it"
        self._heading(f"No transcript. {'An import has none' if is_imported else reason}.")
        for turn in self.episode.turns:
            calls = [
                Exchange(name=one.name, arguments="", fault=one.fault, result=one.detail or "") for one in turn.calls
            ]
            self._turn(Message(role="assistant", calls=calls))
        for number, attempt in enumerate(self.episode.attempts[:-1], 1):
            self._heading(f"Attempt {number}: {self._ending(attempt)}")
        self._result()

    def _messages(self, messages: Sequence[Message], title: str) -> None:
        # An outside agent may put words of its own before the user's.
        opening = takewhile(lambda message: message.role != "assistant", messages)
        users = max((at for at, message in enumerate(opening) if message.role == "user"), default=None)
        for at, message in enumerate(messages):
            if message.role == "assistant":
                self._turn(message)
            elif at == users:
                self._section(title, message.text, EVIDENCE_LINES)
            elif message.role == "system":
                self._section(f"System prompt{self._where(message)}", message.text if self.full else "")
            elif not (at and any(call.result == message.text for call in messages[at - 1].calls)):  # shown already
                self._section(f"The model was told{self._where(message)}", message.text)

    def _where(self, message: Message) -> str:
        return f" (conversation {message.conversation + 1})" if len(self._conversations) > 1 else ""

    def _turn(self, message: Message) -> None:
        turn: Turn | None = next(iter(self.episode.turns[self._turns :]), None)
        self._turns += 1
        facts = [turn.by and f"by {turn.by}", duration(turn.seconds), turn.cut and "cut short"] if turn else []
        self._heading(", ".join([f"Turn {self._turns}{self._where(message)}", *map(str, filter(None, facts))]))
        if message.reasoning:
            self.screen.say("Reasoning:", "dim", 2)
            self._quote(message.reasoning, style="dim", indent=4)
        self._quote(message.text)
        for at, call in enumerate(message.calls):
            self._call(call, turn.calls[at] if turn and at < len(turn.calls) else None)

    def _call(self, call: Exchange, judged: ToolCall | None) -> None:
        arguments = dict(_arguments(call.arguments))
        short = {key: text for key, text in arguments.items() if len(text) <= INLINE_CHARS and "\n" not in text}
        self.screen.say(f"Call: {excerpt(call.name, INLINE_CHARS)}", "cyan", 2)
        self._quote("\n".join(f"{key}: {text}" for key, text in short.items()), indent=4)
        for key, text in arguments.items():
            if key not in short:
                self._quote(f"{key}:", style="cyan", indent=4)
                self._quote(text, indent=6)
        if call.fault:
            self.screen.say(f"Fault: {call.fault}", "bold red", 2)
        if judged and judged.flags:
            self.screen.say(f"Flagged: {', '.join(judged.flags)}", "yellow", 2)
        if judged and judged.detail and judged.detail.removesuffix("...") not in " ".join(call.result.split()):
            self._quote(judged.detail, style="red", indent=4)
        if call.result:
            self.screen.say("Result:", "dim", 2)
            self._quote(call.result, style="dim", indent=4)

    def _evidence(self, work: Transcript | AttemptText, title: str) -> None:
        if work.diff:
            self._heading(title)
            self.screen.quote([(line, _diff_style(line)) for line in self._lines(work.diff, EVIDENCE_LINES)], 2)
        self._section(f"Failed tests: {len(work.failed_tests):,}", "\n".join(work.failed_tests), TEST_LINES)
        self._section("Test output", work.test_output, TEST_LINES)

    def _result(self) -> None:
        episode = self.episode
        failures = (f"{one.kind}, {duration(one.seconds)}: {one.message}" for one in episode.failed_attempts)
        self._section("Requests that failed", "\n".join(failures))
        self._section("Signs of cheating", "\n".join(episode.suspicions))
        self._section("Error", episode.error or "", TEST_LINES)
        self._heading(f"Outcome: {self._ending(episode)}", "bold green" if episode.outcome == "solved" else "bold red")

    def _ending(self, work: Episode | Attempt) -> str:
        parts = [f"{work.outcome}"]
        if self.episode.assumed_silent and work.outcome == "silent":
            parts = ["failed, and assumed silent"]
        if work.end_reason:
            parts.append(f"ended by `{work.end_reason}`")
        if work.tests_passed is not None and self.episode.tests_expected:
            parts.append(f"{work.tests_passed} of {count(self.episode.tests_expected, 'test')} passed")
        if work.files_changed is not None:
            parts.append(f"{count(work.files_changed, 'file')} changed")
        return ", ".join(parts)

    def _heading(self, text: str, style: str = "bold") -> None:
        self.screen.say()
        self.screen.say(text, style)

    def _section(self, title: str, text: str, limit: int = LINES) -> None:
        if text.strip():
            self._heading(title)
            self._quote(text, limit)

    def _quote(self, text: str, limit: int = LINES, style: str = "", indent: int = 2) -> None:
        if text.strip():
            self.screen.quote([(line, style) for line in self._lines(text.replace("\r\n", "\n"), limit)], indent)

    def _lines(self, text: str, limit: int) -> list[str]:
        """The start and the end, where a command and its verdict are."""
        whole = text.strip("\n").split("\n")
        if self.full:
            return whole
        lines, half, width = whole, limit // 2, LINE_CHARS * limit // LINES
        if len(lines) > limit + 2:
            lines = [*lines[:half], f"[{len(lines) - 2 * half:,} lines left out]", *lines[-half:]]
        lines = [
            f"{line[:width]} [{count(len(line) - width, 'more character')}]" if line[width:] else line for line in lines
        ]
        self.has_shortened |= lines != whole
        return lines


def _arguments(text: str) -> Iterator[tuple[str, str]]:
    """Strings without their JSON escapes, so that code reads as code. Anything but an object is left as it came."""
    try:
        values = parse_json(text)
    except ValueError:
        values = None
    if isinstance(values, dict):
        for key, value in values.items():
            yield key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    elif text:
        yield "as written", text


def _diff_style(line: str) -> str:
    return next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")
