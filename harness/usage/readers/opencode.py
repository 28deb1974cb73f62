"""opencode: sessions, messages and parts, in no order. A fork copies messages with new ids and the same times."""

from collections import Counter, defaultdict
from sys import intern
from typing import NamedTuple

from harness.usage.costs import Tokens
from harness.usage.ledger import Ledger, Thread
from harness.usage.readers.fields import Row, logged_cost, short_name, timestamp, token_count

AGENT = "opencode"


class _Message(NamedTuple):
    created: float
    id: str
    role: str
    completed: float | None = None
    ending: str = ""
    model: str = ""
    provider: str = ""
    used: Tokens = Tokens()
    cost: float | None = None


class OpencodeReader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._parents: dict[str, str] = {}
        self._headless: set[str] = set()
        self._messages: dict[str, list[_Message]] = defaultdict(list)
        self._last_call: dict[str, float] = {}
        """By message: when its last tool started. The message itself is completed only when its tools are."""
        self._steps: Counter[str] = Counter()
        self._typed: set[str] = set()
        self._synthetic: set[str] = set()

    def session(self, row: Row) -> None:
        if parent := row.get("parentID"):
            self._parents[row["id"]] = str(parent)
        # `opencode run` forbids questions, since nobody is there to answer them.
        if any((rule["permission"], rule["action"]) == ("question", "deny") for rule in row.get("permission") or ()):
            self._headless.add(row["id"])

    def message(self, row: Row) -> None:
        time = row["time"]
        message = _Message(timestamp(time["created"]), str(row["id"]), intern(row["role"]))
        if message.role == "assistant":
            error = row.get("error")
            message = message._replace(
                completed=timestamp(time["completed"]) if time.get("completed") else None,
                ending=intern(error["name"] if error else row.get("finish") or ""),
                model=intern(short_name(row["modelID"])),
                provider=intern(short_name(row["providerID"])),
                used=_tokens(row["tokens"]),
                cost=logged_cost(row.get("cost")),
            )
        elif message.role != "user":
            raise ValueError("not a known role")
        self._messages[row["sessionID"]].append(message)

    def part(self, row: Row) -> None:
        kind, message = row["type"], row["messageID"]
        if kind == "tool" and (time := row["state"].get("time")):
            self._last_call[message] = max(self._last_call.get(message, 0), timestamp(time["start"]))
        elif kind == "step-start":
            self._steps[message] += 1
        elif kind == "compaction" or row.get("synthetic"):
            self._synthetic.add(message)
        elif kind in ("text", "file") and "time" not in row:
            self._typed.add(message)

    def close(self) -> None:
        for session, messages in self._messages.items():
            root = self._root(session)
            conversation = self._ledger.conversation(AGENT, root)
            conversation.headless = root in self._headless
            thread = Thread(self._ledger, AGENT, conversation, is_subagent=session in self._parents)
            for message in sorted(messages, key=lambda message: (message.created, message.id)):
                if message.role == "assistant":
                    self._answer(thread, message)
                elif message.id in self._typed or message.id not in self._synthetic:
                    thread.prompt(message.created, message.created)
                elif not thread.is_working:
                    thread.unprompted()

    def _root(self, session: str) -> str:
        seen = {session}
        while (parent := self._parents.get(session)) and parent not in seen:
            seen.add(session := parent)
        return session

    def _answer(self, thread: Thread, message: _Message) -> None:
        start, end = message.created, message.completed or message.created
        thread.use(message.model, None)
        thread.request((start, message.used), start, message.used, message.provider, message.cost)
        generated_until = self._generated_until(message)
        if generated_until is None:
            self._ledger.skipped.untimed_requests += 1
            generated_until = start
        thread.generation(start, generated_until)
        thread.progress(generated_until)
        if message.ending == "MessageAbortedError":
            thread.interrupt(end)
        else:
            is_last = message.ending != "tool-calls" and message.id not in self._last_call
            thread.progress(end, finished=is_last and message.completed is not None)

    def _generated_until(self, message: _Message) -> float | None:
        if self._steps[message.id] > 1:  # several requests, with tools or retries between them
            return None
        if message.id in self._last_call:
            return self._last_call[message.id]
        if message.ending == "APIError":
            return message.created
        return None if message.ending == "tool-calls" else message.completed


def _tokens(counts: Row) -> Tokens:
    fresh, output, reasoning, total = (token_count(counts, key) for key in ("input", "output", "reasoning", "total"))
    read, written = token_count(counts.get("cache"), "read"), token_count(counts.get("cache"), "write")
    # Whether `output` includes reasoning depends on the version and the provider.
    is_apart = total == fresh + read + written + output + reasoning or reasoning > output
    return Tokens(fresh, read, written, output=output + reasoning * is_apart)
