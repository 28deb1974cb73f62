"""What the logs hold, with each prompt and each request counted once however many files repeat it."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field

from harness.usage.costs import Bill, Tokens
from harness.usage.summary import Label, Skipped

MAX_SILENCE_SECONDS = 30 * 60
"""After this long with nothing in the log, the agent was waiting for the person, or the machine was asleep."""


@dataclass(slots=True)
class Conversation:
    """A session with its sub-agents."""

    headless: bool = False
    prompts: list["Prompt"] = field(default_factory=list)
    starts: "array[float]" = field(default_factory=lambda: array("d"))
    ends: "array[float]" = field(default_factory=lambda: array("d"))
    labels: list[Label] = field(default_factory=list)
    """With `starts` and `ends`: when a model was generating, and which. The spans may overlap."""


@dataclass(slots=True)
class Prompt:
    conversation: Conversation
    start: float
    end: float
    headless: bool
    label: Label | None = None
    """The first model to work on it."""
    finished: bool = False
    interrupted: bool = False
    next_prompt_at: float | None = None
    silences: tuple[tuple[float, float], ...] = ()


class Ledger:
    def __init__(self) -> None:
        self.conversations: dict[Hashable, Conversation] = {}
        self.prompts: dict[int, Prompt] = {}
        self.bills: dict[tuple[Label, bool], Bill] = {}
        """By label, and whether the work was headless."""
        self.families: dict[str, str] = {}
        """For each Codex session, the first that it descends from."""
        self.skipped = Skipped()
        self.files = 0
        self._labels: dict[Label, Label] = {}
        self._requests: set[int] = set()

    def conversation(self, agent: str, session_id: str) -> Conversation:
        return self.conversations.setdefault((agent, session_id), Conversation())

    def label(self, agent: str, model: str, tier: str | None) -> Label:
        """One object for all the spans that have it."""
        label = Label(agent, model, tier)
        return self._labels.setdefault(label, label)

    def is_new_request(self, key: Hashable) -> bool:
        digest = hash(key)  # 64 bits, and far smaller than the key
        is_new = digest not in self._requests
        self._requests.add(digest)
        return is_new


class Thread:
    """Takes the events of one agent or sub-agent, in order."""

    def __init__(self, ledger: Ledger, agent: str, conversation: Conversation, is_subagent: bool = False) -> None:
        self.conversation = conversation
        self.is_subagent = is_subagent
        self.label = ledger.label(agent, "unknown", None)
        self._ledger = ledger
        self._prompt: Prompt | None = None

    @property
    def is_working(self) -> bool:
        """Whether a prompt is still being answered."""
        return self._prompt is not None and not self._prompt.finished

    def use(self, model: str, tier: str | None) -> None:
        self.label = self._ledger.label(self.label.agent, model, tier)

    def prompt(self, key: Hashable, at: float) -> None:
        if self.is_subagent:  # its prompts are its parent's words
            return
        digest = hash((self.label.agent, key))
        prompt = self._ledger.prompts.get(digest)
        if prompt is None:
            prompt = self._ledger.prompts[digest] = Prompt(self.conversation, at, at, self.conversation.headless)
            self.conversation.prompts.append(prompt)
        if self._prompt and self._prompt is not prompt and self._prompt.next_prompt_at is None:
            self._prompt.next_prompt_at = at
        # A copy with the original's times may go on further than it. One with new times says nothing of the wait.
        self._prompt = prompt if prompt.start == at else None

    def unprompted(self) -> None:
        """What follows is work that nobody has just asked for, such as the answer to a background job."""
        self._prompt = None

    def progress(self, at: float, finished: bool = False) -> None:
        prompt = self._prompt
        if prompt and not prompt.interrupted and at >= prompt.end:
            if at - prompt.end > MAX_SILENCE_SECONDS:
                prompt.silences += ((prompt.end, at),)
            prompt.end, prompt.finished = at, finished

    def interrupt(self, at: float) -> None:
        self.progress(at, finished=True)
        if self._prompt:
            self._prompt.interrupted = True
            self._prompt.label = self._prompt.label or self.label

    def generation(self, start: float, end: float) -> None:
        if self._prompt and not self._prompt.label:
            self._prompt.label = self.label
        if 0 < end - start <= MAX_SILENCE_SECONDS:
            conversation = self._prompt.conversation if self._prompt else self.conversation
            conversation.starts.append(start)
            conversation.ends.append(end)
            conversation.labels.append(self.label)

    def request(
        self, key: Hashable, at: float, used: Tokens, provider: str, cost: float | None = None, regional: bool = False
    ) -> None:
        """`cost` is the agent's own figure."""
        ledger = self._ledger
        if not ledger.is_new_request((self.label.agent, key)):
            ledger.skipped.repeated_requests += 1
        elif any(used):
            account = (self.label, self.conversation.headless)
            if account not in ledger.bills:
                ledger.bills[account] = Bill(self.label)
            ledger.bills[account].add(used, at, provider, cost, regional)
