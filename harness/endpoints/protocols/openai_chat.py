"""OpenAI Chat Completions, and the many servers that imitate it."""

from collections.abc import Sequence
from typing import Any

from harness.endpoints.errors import classify
from harness.endpoints.protocols.conversation import NO_OUTPUT, Conversation, safe_arguments, safe_name, strict_schema
from harness.endpoints.protocols.parser import CallBuffer, Parser, as_object, join, long_cache_writes, nonzero, tokens
from harness.endpoints.protocols.stop_reasons import stop_for
from harness.endpoints.reply import Call, Json, Reply, Stop
from harness.records import Usage

_RARE = ("finish_reason", "usage", "error")
_REASONING_FIELDS = ("reasoning_content", "reasoning")


class ChatParser(Parser):
    def __init__(self, output_limit: int | None) -> None:
        super().__init__(output_limit)
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._reasoning_fields: set[str] = set()
        self._has_thinking_parts = False
        self._details: list[Json] = []
        self._extra: Json = {}
        self._calls: list[tuple[Any, CallBuffer]] = []
        self._calls_at: dict[Any, list[CallBuffer]] = {}
        self._renamed: CallBuffer | None = None
        """A finished call whose name came again: either an echo, or the start of a second call."""

    @property
    def is_thinking(self) -> bool:
        has_begun = self._reasoning_fields or self._has_thinking_parts or self._details
        return bool(has_begun) and not self.timeline.has_visible

    def on_event(self, event: Json) -> None:
        choice = (event.get("choices") or [{}])[0]
        if delta := choice.get("delta"):
            self._on_delta(delta)
        if "usage" not in event and "x_groq" not in event and "model" in self.facts and not any(map(choice.get, _RARE)):
            return
        groq = event.get("x_groq") or {}
        reason = choice.get("finish_reason")
        usage = event.get("usage") or groq.get("usage") or choice.get("usage")
        if reason or usage or "model" not in self.facts:
            self.note(model=event.get("model"), request_id=event.get("id"), provider=event.get("provider"))
            self.note(served_tier=event.get("service_tier"), stop_reason=reason)
            self.add_usage(usage)
        if problem := choice.get("error") or groq.get("error"):
            raise classify(problem)
        if reason:
            # OpenRouter reduces a provider's reason to one of five, and gives the original beside it.
            native = choice.get("native_finish_reason") or ""
            self.end_for(reason if stop_for(native) in (None, Stop.END) else native)

    def on_whole(self, body: Json) -> None:
        choice = body["choices"][0]
        message = choice["message"]
        calls = [{**call, "index": index} for index, call in enumerate(message.get("tool_calls") or [])]
        self.on_event({**body, "choices": [{**choice, "delta": {**message, "tool_calls": calls}}]})
        self.end(Stop.END, closed=True)

    def _on_delta(self, delta: Json) -> None:
        if len(delta) == 1:  # nearly every event, so worth a short cut
            if type(content := delta.get("content")) is str:
                return self.add_text(self._text, content)
            if "tool_calls" in delta:
                return self._on_calls(delta["tool_calls"])
        if fields := [name for name in _REASONING_FIELDS if isinstance(delta.get(name), str)]:
            self._reasoning_fields.update(fields)
            self.add_text(self._reasoning, delta[fields[0]] or delta[fields[-1]], visible=False)
        for detail in delta.get("reasoning_details") or ():
            self._on_detail(detail)
        self._extra |= delta.get("extra_content") or {}
        if type(content := delta.get("content")) is list:
            self._on_parts(content)
        elif content:
            self.add_text(self._text, content)
        if refusal := delta.get("refusal"):
            self.add_text(self._text, refusal)
            self._extra["refused"] = True
        return self._on_calls(delta.get("tool_calls"))

    def _on_parts(self, parts: list[Any]) -> None:
        """Content as a list, which is how Mistral and Databricks send reasoning."""
        for part in parts:
            kind = "text" if isinstance(part, str) else part.get("type", "text")
            if kind in ("thinking", "reasoning"):
                self._has_thinking_parts |= kind == "thinking"
                self.timeline.hid_reasoning |= "summary" in part
                self.add_text(self._reasoning, _text_of(part.get(kind) or part.get("summary") or part), visible=False)
            elif kind in ("text", "output_text"):
                self.add_text(self._text, _text_of(part))
            elif kind == "refusal":
                self._on_delta({"refusal": part["refusal"]})
            else:
                self.deviate("unknown_part")

    def _on_calls(self, pieces: list[Json] | None) -> None:
        for piece in pieces or ():
            function, index = piece.get("function") or {}, piece.get("index")
            only_arguments = len(piece) == 2 and len(function) == 1 and type(function.get("arguments")) is str
            if (
                only_arguments
                and index is not None
                and self._calls
                and self._calls[-1][0] == index
                and not self._renamed
            ):
                self.add_arguments(self._calls[-1][1], function["arguments"])  # the latest call simply goes on
            else:
                self._on_call(piece)

    def _on_detail(self, detail: Json) -> None:
        """OpenRouter streams each reasoning block in pieces, and wants it back whole."""
        last = self._details[-1] if self._details else {}
        self.timeline.hid_reasoning |= detail.get("type") == "reasoning.summary"
        continues = all(last.get(key) == detail.get(key) for key in ("type", "index")) and "data" not in detail
        if last and continues and not last.get("signature"):
            pieces = {key: (last.get(key) or "") + detail[key] for key in ("text", "summary") if detail.get(key)}
            last |= {key: value for key, value in detail.items() if value} | pieces
        else:
            self._details.append(dict(detail))

    def _on_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        index, call_id, name, fragment = (
            piece.get("index"),
            piece.get("id"),
            function.get("name"),
            function.get("arguments"),
        )
        if index is None:
            self.deviate("no_call_index")
        if isinstance(fragment, dict):
            self.deviate("arguments_as_object")
        call = self._open_call(index, call_id)
        if call is None and call_id and not name and (call := self._call_with(call_id)):
            self.deviate("split_call_index")
        if call is None or self._starts_another(call, index, call_id, name, fragment):
            if call is not None and index is not None:
                self.deviate("shared_call_index")
            call = CallBuffer(name=call.name if call and not name else "")
            self._calls.append((index, call))
            self._calls_at.setdefault(index, []).append(call)
        elif call_id and call.id and call_id != call.id:
            self.deviate("changed_call_id")
        call.id = call.id or call_id or ""
        self.add_name(call, name)
        self.add_arguments(call, fragment)
        if extra := piece.get("extra_content"):
            call.wire["extra_content"] = extra

    def _call_with(self, call_id: Any) -> CallBuffer | None:
        return next((call for _, call in reversed(self._calls) if call.id == call_id), None)

    def _open_call(self, index: Any, call_id: Any) -> CallBuffer | None:
        candidates = [call for _, call in self._calls] if index is None else self._calls_at.get(index, [])
        return next((call for call in reversed(candidates) if call_id and call.id == call_id), None) or (
            candidates[-1] if candidates else None
        )

    def _starts_another(self, call: CallBuffer, index: Any, call_id: Any, name: Any, fragment: Any) -> bool:
        """For servers that put several calls at one index, or give none."""
        if name and not call.name and call.fragments:  # what is here may be the tail of an earlier call
            return not "".join(call.fragments).lstrip().startswith("{") or bool(call_id and fragment)
        if not call.name or not (name or self._renamed is call):
            return False
        so_far = "".join(call.fragments).strip()
        finished = as_object(so_far) if so_far.endswith("}") else None
        opens_object = isinstance(fragment, dict) or (fragment or "").lstrip().startswith("{")
        if name and call_id and call.id and call_id != call.id:
            is_whole = bool(so_far) and opens_object and index is None
            return finished is not None or name != call.name or is_whole or (index is None and not so_far)
        if finished is None:
            return False
        if name and name != call.name:
            return True
        self._renamed = None if fragment else call
        again = fragment if isinstance(fragment, dict) else as_object(fragment or "")
        return bool(finished) and opens_object and again != finished

    def counts(self) -> Usage:
        usage, inputs = self.usage, self.usage.get("prompt_tokens_details")
        prompt, output, total = (tokens(usage, f"{kind}_tokens") for kind in ("prompt", "completion", "total"))
        reasoning = tokens(usage.get("completion_tokens_details"), "reasoning_tokens")
        if prompt and output is not None and total and total > prompt + output:  # Gemini and xAI leave thinking out
            output, reasoning = total - prompt, total - prompt - output
        # The standard place, then DeepSeek's, Moonshot's and Mistral's.
        cached = [tokens(inputs, "cached_tokens")]
        cached += [tokens(usage, key) for key in ("prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens")]
        return Usage(
            input_tokens=prompt or None,
            cached_tokens=next((count for count in cached if count is not None), None),
            cache_write_tokens=tokens(inputs, "cache_write_tokens"),
            output_tokens=output,
            reasoning_tokens=reasoning,
            other_usage=nonzero(
                cache_write_12h_tokens=long_cache_writes(inputs),
                input_audio_tokens=tokens(inputs, "audio_tokens"),
                output_audio_tokens=tokens(usage.get("completion_tokens_details"), "audio_tokens"),
            ),
        )

    def assemble(self, reply: Reply) -> None:
        reply.text, reply.reasoning = join(self._text), join(self._reasoning)
        if self._extra.pop("refused", False) and reply.stop is Stop.END:
            reply.stop = Stop.REFUSAL
        calls = [self.call(buffer) for buffer in self._rejoined_calls()]
        # Gemini's signature belongs on the first call, but may come in a delta of its own.
        strays = [buffer.wire for _, buffer in self._calls if buffer.wire and not (buffer.name or buffer.fragments)]
        if calls and not calls[0].wire and (strays or self._extra):
            calls[0].wire = strays[0] if strays else {"extra_content": self._extra}
        reasoning: Json = dict.fromkeys(sorted(self._reasoning_fields), reply.reasoning)
        if self._has_thinking_parts and reply.reasoning:
            thinking = {"type": "thinking", "thinking": [{"type": "text", "text": reply.reasoning}]}
            reasoning["content"] = [thinking, {"type": "text", "text": reply.text}] if reply.text else [thinking]
        reply.parts = [reasoning | ({"reasoning_details": self._details} if self._details else {}), *calls]

    def _rejoined_calls(self) -> list[CallBuffer]:
        """Some servers give each fragment of one call an index of its own."""
        calls: list[CallBuffer] = []
        for _, buffer in self._calls:
            if calls and buffer.fragments and _continues(calls[-1], buffer):
                self.deviate("split_call_index")
                calls[-1].fragments += buffer.fragments
                calls[-1].wire = calls[-1].wire or buffer.wire
            elif buffer.name or buffer.fragments:
                calls.append(buffer)
        return calls


def _continues(call: CallBuffer, later: CallBuffer) -> bool:
    is_echo = bool(call.fragments and call.id) and (later.id, later.name) == (call.id, call.name)
    if later.name and not is_echo:
        return False
    last = next((fragment for fragment in reversed(call.fragments) if fragment.strip()), "")
    is_finished = last.rstrip().endswith("}") and as_object("".join(call.fragments))
    return not is_finished or (not later.name and "".join(later.fragments).isspace())


def _text_of(content: Any) -> Any:
    """From a string, a part, or a list of either."""
    if isinstance(content, list):
        return "".join(map(_text_of, content))
    return content.get("text") or "" if isinstance(content, dict) else content


class ChatConversation(Conversation):
    parser_class = ChatParser

    def start(self, tools: list[Json], system: str) -> Json:
        config = self.config
        self.history.append({"role": "system", "content": system})
        return {
            "tools": [{"type": "function", "function": self._function(tool)} for tool in tools],
            "stream_options": {"include_usage": True},
            # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
            "max_completion_tokens" if config.takes_openai_fields else "max_tokens": config.max_output_tokens,
            "service_tier": config.service_tier,
            "reasoning_effort": config.reasoning_effort,
            "prompt_cache_options": None if config.prompt_caching else {"mode": "explicit"},
        }

    def _function(self, tool: Json) -> Json:
        if self.config.strict_tools:
            return {**tool, "parameters": strict_schema(tool["parameters"], all_required=True), "strict": True}
        return {**tool, "strict": False} if self.config.takes_openai_fields else tool

    def replay(self, reply: Reply) -> list[Json]:
        message: Json = {"role": "assistant", "content": reply.text or ("" if reply.calls else NO_OUTPUT)}
        if self.config.replay_reasoning:
            message |= next((part for part in reply.parts if isinstance(part, dict)), {})
        if reply.calls:
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": safe_name(call), "arguments": safe_arguments(call)},
                }
                | (call.wire if self.config.replay_reasoning else {})
                for call in reply.calls
            ]
        return [message]

    def add_results(self, results: Sequence[tuple[Call, str, bool]]) -> None:
        self.history += [{"role": "tool", "tool_call_id": call.id, "content": text} for call, text, _ in results]
