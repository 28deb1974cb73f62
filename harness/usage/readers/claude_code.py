"""Claude Code: one row for each block of a message, each with the whole message's usage."""

from dataclasses import dataclass

from harness.usage.costs import Tokens
from harness.usage.ledger import Ledger, Thread
from harness.usage.readers.fields import Row, short_name, timestamp, token_count

AGENT = "claude-code"
_UNUSED = {
    *("agent-color", "agent-name", "agent-setting", "ai-title", "api-request-blob", "api-request-route"),
    *("api-request-shape", "atis-latch", "attachment", "call-started", "cost-state", "custom-title", "declined-call"),
    *("file-history-delta", "file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress"),
    *("queue-operation", "summary", "tag", "tools-used"),
}
_INTERRUPTED = "[Request interrupted by user"
# Older logs have no `origin`, so rows that no person typed are told by how they start.
_NOT_TYPED = ("<task-notification", "<teammate-message", "<local-command-", "<system-reminder")
_LOCAL_OUTPUT = ("<local-command-stdout", "<local-command-stderr", "<bash-stdout")
_UNIQUE_ID_LENGTH = 20  # a local server's ids may be a short count, which comes round again


@dataclass(slots=True)
class _Message:
    id: str
    key: str
    start: float
    used: Tokens
    regional: bool


@dataclass(slots=True)
class _State:
    thread: Thread
    sent_at: float | None = None
    """When the model was given something that it has not yet answered."""
    message: _Message | None = None


class ClaudeCodeReader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._states: dict[tuple[object, ...], _State] = {}
        self._last_request: tuple[str, float] = ("", 0)

    @staticmethod
    def recognises(row: Row) -> bool:
        return "sessionId" in row and "type" in row

    def read(self, row: Row) -> bool:
        """Whether the row is of a known kind."""
        match row["type"]:
            case "user":
                self._user(self._state(row), row, timestamp(row["timestamp"]))
            case "assistant":
                self._assistant(self._state(row), row, timestamp(row["timestamp"]))
            case "api-request":
                self._last_request = (row["id"], timestamp(row["timestamp"]))
            case "system" if row.get("subtype") == "turn_duration":
                self._state(row).thread.progress(timestamp(row["timestamp"]), finished=True)
            case "system" if row.get("subtype") == "api_error":  # a failed request is not generation
                self._state(row).sent_at = timestamp(row["timestamp"]) + (row.get("retryInMs") or 0) / 1000
            case kind:
                return kind == "system" or kind in _UNUSED
        return True

    def close(self) -> None:
        for state in self._states.values():
            _count_message(state)

    def _state(self, row: Row) -> _State:
        is_subagent = bool(row.get("isSidechain"))
        key = (True, row.get("agentId")) if is_subagent else (False,)
        if key not in self._states:
            conversation = self._ledger.conversation(AGENT, row["sessionId"])
            if not conversation.prompts:
                conversation.headless = _is_headless(row)
            self._states[key] = _State(Thread(self._ledger, AGENT, conversation, is_subagent))
        return self._states[key]

    def _user(self, state: _State, row: Row, at: float) -> None:
        thread, content = state.thread, row["message"]["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text = next((block["text"] for block in blocks if block["type"] == "text"), "")
        if text.startswith(_INTERRUPTED):
            if state.sent_at:
                thread.generation(state.sent_at, at)
            thread.interrupt(at)
            state.sent_at = None
            return
        if any(block["type"] == "tool_result" for block in blocks):
            thread.progress(at)
        elif text.startswith(_LOCAL_OUTPUT):
            thread.unprompted()
        elif not thread.is_subagent and _is_prompt(row, text):
            _count_message(state)
            thread.conversation.headless = _is_headless(row)
            thread.prompt(row["uuid"], at)
        elif not thread.is_working and not text.startswith("Stop hook feedback"):
            thread.unprompted()
        state.sent_at = at

    def _assistant(self, state: _State, row: Row, at: float) -> None:
        thread, message = state.thread, row["message"]
        if message["model"] == "<synthetic>":  # Claude Code's own words, which it may write days later, on resuming
            if row.get("isApiErrorMessage"):
                thread.progress(at, finished=True)
            return
        usage = message["usage"]
        used = _tokens(usage)
        if state.message and state.message.id == message["id"]:
            state.message.used = Tokens(*map(max, state.message.used, used))  # early rows hold unfinished counts
        else:
            _count_message(state)
            request, requested_at = self._last_request
            start = requested_at if row.get("requestRef") == request else state.sent_at or at
            key = message["id"] if len(message["id"]) >= _UNIQUE_ID_LENGTH else f"{message['id']} {at}"
            state.message = _Message(message["id"], str(key), start, used, usage.get("inference_geo") == "us")
            thread.use(short_name(message["model"]), short_name(usage.get("speed") or "standard"))
        calls_a_tool = any(block["type"] == "tool_use" for block in message["content"])
        thread.generation(state.message.start, at)
        thread.progress(at, finished=not calls_a_tool and message.get("stop_reason") != "tool_use")
        state.sent_at = None


def _count_message(state: _State) -> None:
    if message := state.message:
        state.thread.request(message.key, message.start, message.used, "anthropic", regional=message.regional)
    state.message = None


def _is_prompt(row: Row, text: str) -> bool:
    if origin := row.get("origin"):
        return bool(origin["kind"] == "human")
    return not (row.get("isMeta") or row.get("isCompactSummary") or text.startswith(_NOT_TYPED))


def _is_headless(row: Row) -> bool:
    return str(row.get("entrypoint")).startswith("sdk-") and (row.get("origin") or {}).get("kind") != "human"


def _tokens(usage: Row) -> Tokens:
    for_an_hour = token_count(usage.get("cache_creation"), "ephemeral_1h_input_tokens")
    return Tokens(
        fresh=token_count(usage, "input_tokens"),
        cache_read=token_count(usage, "cache_read_input_tokens"),
        cache_write=max(token_count(usage, "cache_creation_input_tokens") - for_an_hour, 0),
        cache_write_1h=for_an_hour,
        output=token_count(usage, "output_tokens"),
        web_searches=token_count(usage.get("server_tool_use"), "web_search_requests"),
    )
