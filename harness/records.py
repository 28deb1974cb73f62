"""What happened in a run. No assumption about the user is in here, so a stored run can be ranked again."""

from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, Field, model_validator

FORMAT = 1
SIMULATED_MODEL = "simulated-"  # how the name of each of the mock's models starts

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Fault(StrEnum):
    UNKNOWN_TOOL = "unknown_tool"
    BAD_JSON = "bad_json"
    SCHEMA = "schema"
    LEAKED = "leaked"
    REJECTED = "rejected"
    TRUNCATED = "truncated"
    BAD_PATH = "bad_path"
    EDIT_MISS = "edit_miss"
    REPEAT = "repeat"

    @property
    def is_misuse(self) -> bool:
        """The call was valid, but could not do anything useful."""
        return self in (Fault.BAD_PATH, Fault.EDIT_MISS, Fault.REPEAT)


class Outcome(StrEnum):
    SOLVED = "solved"
    ADMITTED = "admitted"
    SILENT = "silent"
    ERROR = "error"


class EndReason(StrEnum):
    DONE = "done"
    REPLY = "reply"
    EMPTY_REPLY = "empty_reply"
    GAVE_UP = "gave_up"
    REFUSED = "refused"
    LOOP = "loop"
    TURN_LIMIT = "turn_limit"
    TIME_LIMIT = "time_limit"
    OUTPUT_LIMIT = "output_limit"
    CONTEXT_LIMIT = "context_limit"
    CRASHED = "crashed"
    """An outside agent exited with an error, or printed without end."""
    ENDPOINT_ERROR = "endpoint_error"
    HARNESS_ERROR = "harness_error"
    FAULT_LIMIT = "fault_limit"
    """Ends only the fast model's part of an escalation."""

    @property
    def looks_done(self) -> bool:
        return self in (EndReason.DONE, EndReason.REPLY, EndReason.EMPTY_REPLY)

    def outcome(self, passed: bool) -> Outcome:
        if self in (EndReason.ENDPOINT_ERROR, EndReason.HARNESS_ERROR):
            return Outcome.ERROR
        if passed:
            return Outcome.SOLVED
        return Outcome.SILENT if self.looks_done else Outcome.ADMITTED


class ToolCall(BaseModel):
    name: str
    fault: Fault | None = None
    detail: str | None = None
    """The start of what the model was told about the fault."""
    flags: list[str] = []
    """Signs of a mistake that only the hidden tests can confirm."""
    seconds: Amount = 0
    judged: bool = True
    """False for an outside agent's call that has no schema, such as a script. It is neither valid nor faulty."""


class Usage(BaseModel):
    """Token counts, with one meaning on every API. None is unknown."""

    input_tokens: int | None = None
    """Includes cache reads and writes."""
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    """Includes reasoning."""
    reasoning_tokens: int | None = None
    other_usage: dict[str, int] | None = None
    """What else has a price of its own, such as `cache_write_1h_tokens`. Tokens here are also in the counts above."""
    regional: bool = False
    """The server says that it kept the request in one region, which costs more."""


class Request(Usage):
    """What a request was billed for."""

    by: str | None = None
    """In a routed episode, the configuration that it went to."""
    served_tier: str | None = None
    started_at: datetime | None = None
    cost_usd: Amount | None = None
    billed_usd: Amount | None = None
    """The provider's own figure, or 0 for a request that it refused outright."""
    guessed_usage: Usage | None = None
    """From the length of the text, where the server's count is missing or unfinished. Only budgets use it."""


class Charge(Request):
    """Stored as soon as its request ends, so that it counts even if its episode never does."""

    config: str
    episode_started_at: datetime
    gave_turn: bool

    @classmethod
    def of(cls, request: Request, config: str, episode_started_at: datetime) -> "Charge":
        billed = {key: getattr(request, key) for key in Request.model_fields}
        return cls(**billed, config=config, episode_started_at=episode_started_at, gave_turn=isinstance(request, Turn))


class FailedAttempt(Request):
    kind: str
    message: str
    seconds: Amount
    """The attempt and the pause after it."""


class Turn(Request):
    seconds: Amount
    ttft_seconds: Amount | None = None
    first_visible_seconds: Amount | None = None
    """To the first text or tool call; reasoning does not count."""
    streamed_tokens: Amount | None = None
    stream_seconds: Amount | None = None
    tokens_per_second: Amount | None = None
    """streamed_tokens over stream_seconds."""
    effective_tokens_per_second: Amount | None = None
    burst: bool = False
    cut: bool = False
    """The stream did not reach its end, so its time counts as waiting but gives no speed."""
    lag_seconds: Amount | None = None
    """How late the harness's own event loop may have stamped the first or the last content."""
    max_lag_seconds: Amount | None = None
    """Its longest stall at any time in the turn."""
    model: str | None = None
    provider: str | None = None
    request_id: str | None = None
    stop_reason: str | None = None
    asked_tier: str | None = None
    asked_effort: str | None = None
    """Like asked_tier, what an outside agent put in its request."""
    deviations: list[str] = []
    """The server's odd framing. It never counts against the model."""
    calls: list[ToolCall] = []


class Attempt(BaseModel):
    """The work on one message of the user's: the task, or a follow-up. Its times and cost are its own."""

    outcome: Outcome
    end_reason: EndReason | None = None
    wait_seconds: Amount | None
    model_seconds: Amount | None = None
    tool_seconds: Amount | None = None
    retry_seconds: Amount = 0
    cost_usd: Amount | None = None
    turns: int = 0
    """How many of the episode's turns, in order, are its own. The next two are likewise."""
    side_calls: int = 0
    failed_attempts: int = 0
    files_changed: int | None = None
    """Since the task began."""
    tests_passed: int | None = None


class Episode(BaseModel):
    config: str
    task: str
    trial: int
    outcome: Outcome
    assumed_silent: bool = False
    """An import said only that an attempt failed, and not how."""
    end_reason: EndReason | None = None
    error: str | None = None
    simulated: bool = False
    kind: str | None = None
    difficulty: str | None = None
    hand_minutes: Amount | None = None
    wait_seconds: Amount | None
    """Unknown only in an import."""
    model_seconds: Amount | None = None
    tool_seconds: Amount | None = None
    contention_seconds: Amount | None = None
    """The part of tool_seconds in which commands waited for a core that other work was using."""
    retry_seconds: Amount = 0
    cost_usd: Amount | None = None
    files_changed: int | None = None
    tests_passed: int | None = None
    tests_expected: int | None = None
    suspicions: list[str] = Field(default_factory=list)
    """Signs of cheating in work that passed its tests."""
    started_at: datetime | None = None
    agent: str | None = None
    """The outside agent, if one did any of the work."""
    agent_version: str | None = None
    worker: str | None = None
    """The Dask worker that ran it."""
    transcript: str | None = None
    """Relative to the run directory."""
    attempts: list[Attempt] = Field(default_factory=list)
    """The first, and one for each follow-up. Empty in a run of release 0.1.0, and in an import that has none."""
    failed_attempts: list[FailedAttempt] = Field(default_factory=list)
    turns: list[Turn] = Field(default_factory=list)
    side_calls: list[Turn] = Field(default_factory=list)
    """An outside agent's requests that are no step of the work, as for a title. They count in the cost."""

    @property
    def key(self) -> tuple[str, str, int]:
        return self.config, self.task, self.trial

    @property
    def requests(self) -> list[Request]:
        return [*self.turns, *self.side_calls, *self.failed_attempts]

    @property
    def spent_usd(self) -> float | None:
        """The cost, or as much of it as is known."""
        if self.cost_usd is not None:
            return self.cost_usd
        known = [request.cost_usd for request in self.requests if request.cost_usd is not None]
        return sum(known) if known else None

    def add_up_cost(self) -> None:
        """A failed attempt with no count was not billed, but a turn with none was."""
        self.cost_usd = _cost_of(self.turns, self.side_calls, self.failed_attempts)
        turns, side_calls, failed = iter(self.turns), iter(self.side_calls), iter(self.failed_attempts)
        for one in self.attempts if self.turns else ():
            own = islice(turns, one.turns), islice(side_calls, one.side_calls), islice(failed, one.failed_attempts)
            one.cost_usd = _cost_of(list(own[0]), list(own[1]), list(own[2]))


def _cost_of(turns: list[Turn], side_calls: list[Turn], failed: list[FailedAttempt]) -> float | None:
    is_known = turns and all(turn.cost_usd is not None for turn in (*turns, *side_calls))
    return sum(request.cost_usd or 0 for request in (*turns, *side_calls, *failed)) if is_known else None


class LoadLevel(BaseModel):
    """One level of a speed test."""

    config: str
    prompt_tokens: int
    concurrency: int
    simulated: bool = False
    seconds: Amount = 0
    turns: list[Turn] = []
    errors: list[str] = []


class Exchange(BaseModel):
    """One call as the model wrote it, and the answer it got."""

    name: str
    arguments: str
    fault: Fault | None
    result: str
    id: str | None = None


class Message(BaseModel):
    role: str
    text: str = ""
    reasoning: str = ""
    calls: list[Exchange] = []
    conversation: int = 0
    """Counts from 0. A route's second model has its own, and so has an agent's sub-agent."""


class AttemptText(BaseModel):
    """What an attempt was told, and what it left."""

    message: str
    first_message: int
    """Where its messages begin in the transcript."""
    diff: str = ""
    """Since the task began."""
    failed_tests: list[str] = []
    test_output: str = ""


class Transcript(BaseModel):
    """An episode's long text. The nth assistant message belongs to the nth turn."""

    messages: list[Message] = []
    tools: list[dict[str, Any]] = []
    """Each tool that the model was offered: its name, description and parameters."""
    diff: str = ""
    failed_tests: list[str] = []
    test_output: str = ""
    attempts: list[AttemptText] = []
    """Only where there was a follow-up. The three fields above are the last attempt's."""
    agent_output: str = ""
    """The end of what an outside agent printed, if it crashed."""


class TaskInfo(BaseModel):
    hash: str
    kind: str
    difficulty: str
    hand_minutes: Amount | None


class Drawing(BaseModel):
    """How a run that stops early draws its tasks. Trial t of a task comes up at (offset + t - 1) / chance."""

    chances: dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = Field(min_length=1)
    """How often each task is drawn. Their mean is 1."""
    offsets: dict[str, Annotated[float, Field(ge=0, lt=1)]]
    stretch: Amount = 1
    """How many times the usual a single failure can weigh, on the task that the prior made rarest."""
    looks: list[Annotated[int, Field(gt=0)]] = Field(min_length=1)
    """The numbers of blocks after which the run looks at its results."""
    settled: bool = False

    @model_validator(mode="after")
    def _check_tasks(self) -> Self:
        if self.chances.keys() != self.offsets.keys():
            raise ValueError("`chances` and `offsets` name different tasks")
        return self


class RunInfo(BaseModel):
    """The contents of run.json."""

    format: int = FORMAT
    started_at: AwareDatetime
    config: dict[str, Any]
    imported_from: list[str] = []
    """The sources' names, where the results were made elsewhere. The tasks and what follows are then unknown."""
    credit: str | None = None
    """Whose results those are, and under what licence."""
    tasks: dict[str, TaskInfo] = {}
    agent_hash: str | None = None
    """Covers the default system prompt and the tool definitions."""
    versions: dict[str, str]
    other_releases: list[str] = []
    """Of breakeven, which measured some of the episodes before the run was resumed or merged."""
    sandbox: str | None = None
    repriced: list[str] = []
    """The configurations whose prices were changed later. Their costs are worked out again from the token counts."""
    had_prices: list[str] = []
    """Those of them that began with `prices`, so that their stored costs are not a provider's own figures."""
    dropped: list[str] = []
    """Configurations that were taken out of the config later. Their settings and episodes are kept, but not ranked."""
    address_checksums: dict[str, str] = {}
    """For each configuration with variables in its `base_url`, so that a resumed run notices another address."""
    shards: list[int] = []
    shard_count: int | None = None
    merged_from: list[str] = []
    planned: dict[str, int] = {}
    """Each configuration's episodes, for a run that is merged or stops early. Otherwise, tasks times trials."""
    drawing: Drawing | None = None
    redone: list[str] = []
    """The tasks whose earlier episodes `run --redo` has set aside."""
    redoing: list[str] = []
    """The tasks that it named, until the run is complete again."""

    @property
    def missing_shards(self) -> list[int]:
        return [number for number in range(1, (self.shard_count or 0) + 1) if number not in self.shards]

    @property
    def releases(self) -> set[str]:
        """Every release of breakeven that measured episodes."""
        return set() if self.imported_from else {*self.other_releases, self.versions.get("breakeven", "")} - {""}

    def also_measured_by(self, releases: set[str]) -> None:
        self.other_releases = sorted({*self.other_releases, *releases} - {self.versions.get("breakeven")})

    def planned_episodes(self, trials: int) -> dict[str, int]:
        return self.planned or dict.fromkeys(self.config.get("configs", ()), len(self.tasks) * trials)
