"""Codex: a fork or a sub-agent starts with a copy of its parent's rows, sometimes under new times."""

from operator import sub

from harness.config import same_tier
from harness.usage.costs import Tokens
from harness.usage.ledger import Conversation, Ledger, Thread
from harness.usage.readers.fields import Row, short_name, timestamp, token_count

AGENT = "codex"
_LOCAL_PROVIDERS = ("oss", "ollama", "lmstudio")
_CLIENT_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "tool_search_call")


class CodexReader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._thread = Thread(ledger, AGENT, Conversation())
        self._family: str | None = None
        """The session that this one and its copies descend from."""
        self._provider = "openai"
        self._total = Tokens()
        self._has_usage_records = False
        self._has_turns = False
        self._new_turn: tuple[object, float] | None = None
        self._sent_at: float | None = None
        self._open_calls = 0

    @staticmethod
    def recognises(row: Row) -> bool:
        return "payload" in row and row.get("type") in ("session_meta", "event_msg", "response_item", "turn_context")

    def read(self, row: Row) -> bool:
        """Whether the row is of a known kind."""
        payload, at = row["payload"], timestamp(row["timestamp"])
        if self._family is None:
            self._begin(payload if row["type"] == "session_meta" else {"id": str(at)})
        match row["type"]:
            case "response_item":
                self._item(payload, at)
            case "event_msg":
                self._event(payload, at)
            case "token_usage_record":
                self._has_usage_records = True
                key = (self._family, payload.get("response_id") or at)
                self._thread.request(key, at, _tokens(payload["usage"]), self._provider)
            case "turn_context":
                tier = _tier(payload) if "service_tier" in payload else self._thread.label.tier
                self._thread.use(short_name(payload["model"]), tier)
            case kind:
                return kind in ("session_meta", "world_state", "compacted")
        return True

    def close(self) -> None:
        pass

    def _begin(self, meta: Row) -> None:
        source = meta.get("source")
        subagent = source.get("subagent") if isinstance(source, dict) else None
        spawn = subagent.get("thread_spawn", {}) if isinstance(subagent, dict) else {}
        parent = meta.get("parent_thread_id") or spawn.get("parent_thread_id") or meta.get("forked_from_id") or ""
        is_subagent = bool(subagent) or meta.get("thread_source") == "subagent"
        ledger, session = self._ledger, meta["id"]
        if is_subagent and parent:
            conversation = ledger.conversations[AGENT, session] = ledger.conversation(AGENT, parent)
        else:
            conversation = ledger.conversation(AGENT, session)
            conversation.headless = source in ("exec", "mcp")
        self._family = ledger.families[session] = ledger.families.get(parent) or parent or session
        self._thread = Thread(ledger, AGENT, conversation, is_subagent)
        self._provider = "" if meta.get("model_provider") in _LOCAL_PROVIDERS else "openai"

    def _item(self, item: Row, at: float) -> None:
        kind = item["type"]
        if kind.endswith("_output"):
            self._open_calls = max(self._open_calls - 1, 0)
            self._thread.progress(at)
            self._sent_at = at
        elif kind == "reasoning" or kind.endswith("_call") or item.get("role") == "assistant":
            self._leave_an_unprompted_turn()
            self._open_calls += kind in _CLIENT_CALLS
            self._thread.generation(self._sent_at or at, at)
            self._thread.progress(at, finished=kind == "message" and not self._has_turns)
            self._sent_at = at

    def _event(self, event: Row, at: float) -> None:
        thread = self._thread
        match event["type"]:
            case "task_started":
                self._has_turns, self._new_turn = True, (event.get("turn_id"), at)
                self._sent_at, self._open_calls = at, 0
            case "user_message":
                self._prompt(event.get("message"), at)
            case "item_completed" if event["item"]["type"] == "UserMessage":
                self._prompt(None, at)
            case "task_complete":
                self._leave_an_unprompted_turn()
                thread.progress(at, finished=True)
            case "turn_aborted":
                self._leave_an_unprompted_turn()
                if self._sent_at and not self._open_calls:
                    thread.generation(self._sent_at, at)
                if event.get("reason") == "interrupted":
                    thread.interrupt(at)
                else:
                    thread.progress(at)
            case "thread_settings_applied":
                thread.use(short_name(event["thread_settings"]["model"]), _tier(event["thread_settings"]))
            case "token_count" if event.get("info"):
                self._running_total(event["info"], at)

    def _prompt(self, text: str | None, at: float) -> None:
        if self._new_turn or not self._has_turns:  # otherwise it steers a turn whose wait goes on
            turn, start = self._new_turn or (None, at)
            self._thread.prompt((self._family, turn or (text, self._total)), start)
            self._new_turn, self._sent_at, self._open_calls = None, at, 0

    def _leave_an_unprompted_turn(self) -> None:
        if self._new_turn:
            self._thread.unprompted()

    def _running_total(self, info: Row, at: float) -> None:
        """Older logs have no other count. The same total is often written twice."""
        before, total = self._total, _tokens(info["total_token_usage"])
        self._total, key = total, (self._family, total)
        if total == before:
            return
        if self._has_usage_records:  # a sub-agent's copy keeps the totals and drops the records
            self._ledger.is_new_request((AGENT, key))
            return
        if info.get("last_token_usage"):
            used = _tokens(info["last_token_usage"])
        elif min(used := Tokens(*map(sub, total, before))) < 0:
            used = total  # the count began again
        self._thread.request(key, at, used, self._provider)


def _tier(settings: Row) -> str:
    tier = settings.get("service_tier") or None
    return "standard" if same_tier(tier, None) else "fast" if same_tier(tier, "fast") else short_name(str(tier))


def _tokens(usage: Row) -> Tokens:
    read, written = token_count(usage, "cached_input_tokens"), token_count(usage, "cache_write_input_tokens")
    fresh = max(token_count(usage, "input_tokens") - read - written, 0)
    return Tokens(fresh, read, written, output=token_count(usage, "output_tokens"))
