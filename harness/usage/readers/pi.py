"""pi: one row for each message. A fork copies rows with their ids and times."""

from harness.usage.costs import Tokens
from harness.usage.ledger import Conversation, Ledger, Thread
from harness.usage.readers.fields import Row, logged_cost, short_name, timestamp, token_count

AGENT = "pi"
_UNUSED = {"context_edit", "custom", "label", "model_change", "session_info", "thinking_level_change"}


class PiReader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._thread = Thread(ledger, AGENT, ledger.conversations.setdefault(object(), Conversation()))
        self._provider = ""

    @staticmethod
    def recognises(row: Row) -> bool:
        kind = row.get("type")
        return "timestamp" in row and ((kind == "session" and "id" in row) or (kind == "message" and "parentId" in row))

    def read(self, row: Row) -> bool:
        """Whether the row is of a known kind."""
        at = timestamp(row["timestamp"])
        key = (row.get("id"), at)  # an id is short, and unique only within its file
        match row["type"]:
            case "message":
                self._message(row["message"], key, at)
            case "compaction" | "branch_summary" | "usage":
                self._request(row, key, at)
            case "custom_message":
                self._from_an_extension()
            case kind:
                return kind == "session" or kind in _UNUSED
        return True

    def close(self) -> None:
        pass

    def _message(self, message: Row, key: tuple[object, float], at: float) -> None:
        thread = self._thread
        match message["role"]:
            case "user":
                thread.prompt(key, at)
            case "toolResult":
                self._request(message, key, at)  # a tool may call a model of its own
                thread.progress(at)
            case "custom":
                self._from_an_extension()
            case "assistant":
                start, stop = timestamp(message["timestamp"]), message.get("stopReason")
                thread.use(short_name(message["model"]), None)
                self._provider = short_name(message.get("provider") or "")
                self._request(message, key, at)
                thread.generation(at if stop == "error" else start, at)
                if stop == "aborted":
                    thread.interrupt(at)
                else:
                    thread.progress(at, finished=stop != "toolUse")

    def _from_an_extension(self) -> None:
        if not self._thread.is_working:
            self._thread.unprompted()

    def _request(self, holder: Row, key: tuple[object, float], at: float) -> None:
        if usage := holder.get("usage"):
            fresh, read, written = (token_count(usage, kind) for kind in ("input", "cacheRead", "cacheWrite"))
            used = Tokens(fresh, read, written, output=token_count(usage, "output"))
            self._thread.request(key, at, used, self._provider, logged_cost((usage.get("cost") or {}).get("total")))
