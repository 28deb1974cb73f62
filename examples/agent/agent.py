"""The smallest agent that breakeven can measure: one tool, Chat Completions, and only the standard library."""

import json
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

base_url, model, instruction_file = sys.argv[1:4]
BASH = {
    "name": "bash",
    "description": "Run a shell command in the project.",
    "parameters": {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
}


def ask(messages):
    body = {"model": model, "messages": messages, "tools": [{"type": "function", "function": BASH}]}
    body |= {"stream": True, "stream_options": {"include_usage": True}}
    headers = {"Content-Type": "application/json"}
    text, calls = "", {}
    request = urllib.request.Request(f"{base_url}/chat/completions", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request) as response:
        lines = response.read().splitlines()
    for event in (json.loads(line[5:]) for line in lines if line.startswith(b"data: {")):
        delta = (event.get("choices") or [{}])[0].get("delta") or {}
        text += delta.get("content") or ""
        for piece in delta.get("tool_calls") or []:
            empty = {"id": piece.get("id"), "type": "function", "function": {"name": "", "arguments": ""}}
            function = calls.setdefault(piece["index"], empty)["function"]
            for key in function:
                function[key] += piece["function"].get(key) or ""
    return {"role": "assistant", "content": text} | ({"tool_calls": list(calls.values())} if calls else {})


def ask_patiently(messages):
    for pause in (0.5, 1):
        try:
            return ask(messages)
        except Exception:
            time.sleep(pause)
    return ask(messages)


def carry_out(call):
    try:
        command = json.loads(call["function"]["arguments"])["command"]
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, errors="replace")
    except (ValueError, TypeError, KeyError) as error:
        return f"Error: bad arguments ({error})"
    return f"Exit code {done.returncode}\n{(done.stdout + done.stderr)[-10_000:]}"


saved = Path.home() / "conversation.json"
messages = json.loads(saved.read_text()) if "--resume" in sys.argv else []
messages.append({"role": "user", "content": Path(instruction_file).read_text()})
while messages[-1]["role"] != "assistant":
    messages.append(ask_patiently(messages))
    calls = messages[-1].get("tool_calls", [])
    messages += [{"role": "tool", "tool_call_id": call["id"], "content": carry_out(call)} for call in calls]
saved.write_text(json.dumps(messages))
