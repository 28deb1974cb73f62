"""Made-up rows of agents' logs. Times are seconds after START."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from harness.usage.discovery import read_logs
from harness.usage.totals import summarise

START = 1_798_000_000
PRIVATE = "PRIVATE-words"
OPUS = "claude-opus-5-5"


def iso(at):
    return datetime.fromtimestamp(START + at, UTC).isoformat()


def ms(at):
    return round((START + at) * 1000)


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path


def usage_of(*paths):
    return summarise(read_logs(paths))


def claude(kind, at, session="s", **more):
    return {"type": kind, "timestamp": iso(at), "sessionId": session, "uuid": f"{kind}{at}", "cwd": PRIVATE, **more}


def says(at, text=PRIVATE, **more):
    return claude("user", at, message={"content": text}, **more)


def result(at, **more):
    return says(at, [{"type": "tool_result", "content": PRIVATE}], **more)


def answers(at, id, block="text", output=100, model=OPUS, speed="standard", **more):
    usage = {"input_tokens": 1000, "output_tokens": output, "speed": speed}
    message = {"id": f"msg_{id:0>24}", "model": model, "content": [{"type": block, "text": PRIVATE}], "usage": usage}
    return claude("assistant", at, message=message, **more)


def codex(kind, at, **payload):
    return {"type": kind, "timestamp": iso(at), "payload": payload}


def event(kind, at, **more):
    return codex("event_msg", at, type=kind, **more)


def item(kind, at, **more):
    return codex("response_item", at, type=kind, **more)


def running_total(at, requests):
    total = {"input_tokens": 1000 * requests, "cached_input_tokens": 200 * requests, "output_tokens": 100 * requests}
    return event("token_count", at, info={"total_token_usage": total})


def codex_turn(at, requests, turn):
    """Ten seconds, of which six are generation. Its two requests bring the count to `requests`."""
    return [
        event("task_started", at, turn_id=turn),
        codex("turn_context", at, model="gpt-5.5", cwd=PRIVATE),
        event("user_message", at, message=PRIVATE),
        item("function_call", at + 2, arguments=PRIVATE),
        item("function_call_output", at + 6, output=PRIVATE),
        running_total(at + 6, requests - 1),
        running_total(at + 6, requests - 1),
        item("message", at + 10, role="assistant"),
        running_total(at + 10, requests),
        event("task_complete", at + 10),
    ]


def pi(at, role, **message):
    return {
        "type": "message",
        "id": f"{at}",
        "parentId": None,
        "timestamp": iso(at),
        "message": {"role": role, **message},
    }


def pi_answers(start, end, stop="stop", cost=0.5, model="m", output=5):
    usage = {"input": 2 * output, "output": output, "cost": {"total": cost}}
    return pi(end, "assistant", timestamp=ms(start), model=model, provider="ours", usage=usage, stopReason=stop)


def opencode_tables():
    """A prompt of 30 s: 2 s of generation, a sub-agent that generates for 10 s, and 5 s more. Then a headless one."""

    def asks(id, session, at):
        return {"id": id, "session_id": session, "data": {"role": "user", "time": {"created": ms(at)}}}

    def replies(id, session, start, end, finish):
        counts = {"total": 1150, "input": 1000, "output": 100, "reasoning": 50, "cache": {"read": 0, "write": 0}}
        time = {"created": ms(start), "completed": ms(end)}
        data = {"role": "assistant", "time": time, "modelID": "m", "providerID": "ours", "finish": finish}
        return {"id": id, "session_id": session, "data": {**data, "tokens": counts, "cost": 0.25}}

    no_questions = [{"permission": "question", "pattern": "*", "action": "deny"}]
    return {
        "session": [
            {"id": "ses_1", "parent_id": None, "permission": None},
            {"id": "ses_2", "parent_id": "ses_1", "permission": None},
            {"id": "ses_3", "parent_id": None, "permission": no_questions},
        ],
        "message": [
            replies("msg_4", "ses_1", 25, 30, "stop"),
            asks("msg_1", "ses_1", 0),
            replies("msg_2", "ses_1", 0, 24, "tool-calls"),
            asks("msg_3", "ses_1", 24.5),
            asks("msg_5", "ses_2", 3),
            replies("msg_6", "ses_2", 4, 14, "stop"),
            asks("msg_7", "ses_3", 100),
            replies("msg_8", "ses_3", 100, 107, "stop"),
        ],
        "part": [
            {"message_id": "msg_1", "data": {"type": "text", "text": PRIVATE}},
            {"message_id": "msg_2", "data": {"type": "tool", "state": {"time": {"start": ms(2), "end": ms(24)}}}},
            {"message_id": "msg_3", "data": {"type": "text", "text": PRIVATE, "synthetic": True}},
        ],
    }


def as_json(tables, folder):
    return write(folder / "opencode-tables.json", tables)


def as_database(tables, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "opencode.db")) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        for table, rows in {**tables, "credential": [{"value": PRIVATE}]}.items():
            database.execute(f"CREATE TABLE {table} ({', '.join(rows[0])})")
            for row in rows:
                values = [json.dumps(value) if isinstance(value, dict | list) else value for value in row.values()]
                database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    return folder / "opencode.db"


def as_storage(tables, folder):
    storage = folder / "storage"
    for row in tables["session"]:
        write(storage / "session/project" / f"{row['id']}.json", {**row, "parentID": row["parent_id"]})
    for row in tables["message"]:
        message = {**row["data"], "id": row["id"], "sessionID": row["session_id"]}
        write(storage / "message" / row["session_id"] / f"{row['id']}.json", message)
    for at, row in enumerate(tables["part"]):
        write(storage / "part" / row["message_id"] / f"prt_{at}.json", {**row["data"], "messageID": row["message_id"]})
    return storage
