"""What the proxy saw of one attempt, as ordinary turns and messages."""

from harness.agent.outside import clock
from harness.agent.outside.scoring import judge_result, judge_turn
from harness.agent.trajectory import MAX_KEPT_CHARS, Trajectory
from harness.config import Preset
from harness.proxy import AgentRequest, Relay
from harness.records import Exchange, Message, ToolCall
from harness.text import clip


class Log:
    def __init__(self, preset: Preset | None, result_chars: int) -> None:
        self.relays: list[Relay] = []
        """In the order of their arrival."""
        self.under_way: set[Relay] = set()
        self.side_calls = self._ended_turns = 0
        self._preset, self._result_chars = preset, result_chars
        self._messages: dict[Relay, list[Message]] = {}
        self._unanswered: dict[str, tuple[ToolCall, Exchange]] = {}
        self._system_prompts: dict[int, str] = {}
        self._heard: dict[tuple[int, int], str] = {}
        """The user's last words, by the conversation and how far into it they came."""
        self._uses_tools = preset is not None

    def is_side_call(self, relay: Relay) -> bool:
        """A title, a summary and the like. An agent that never offers a tool makes none."""
        return relay.request.is_for_title or (self._uses_tools and not relay.request.tools)

    def is_step(self, relay: Relay) -> bool:
        """It was sent, for the work itself."""
        return relay.sent_at is not None and not self.is_side_call(relay)

    def _is_turn(self, relay: Relay) -> bool:
        return self.is_step(relay) and not relay.failure

    @property
    def steps(self) -> list[Relay]:
        return list(filter(self.is_step, self.relays))

    @property
    def turns(self) -> int:
        return self._ended_turns + sum(map(self._is_turn, self.under_way))

    @property
    def faults(self) -> int:
        return sum(bool(call.fault) for relay in self.steps if relay.reply for call in relay.reply.turn.calls)

    def add(self, relay: Relay) -> None:
        if relay.request.tools and not self._uses_tools:  # so all before it were side calls
            self._uses_tools, self.side_calls, self._ended_turns = True, len(self.relays), 0
        self.relays.append(relay)
        self.under_way.add(relay)
        self.side_calls += self.is_side_call(relay)
        self._answer(relay)

    def _answer(self, relay: Relay) -> None:
        """Give the calls so far the results that this request holds."""
        for result in relay.request.new_results:
            if result.call_id in self._unanswered:
                call, exchange = self._unanswered.pop(result.call_id)
                judge_result(call, result, self._preset)
                exchange.fault, exchange.result = call.fault, clip(result.text, self._result_chars)

    def record(self, relay: Relay) -> None:
        """Once it has ended. The request's history is let go, as each one holds all those before it."""
        request, reply = relay.request, relay.reply
        self.under_way.remove(relay)
        self._ended_turns += self._is_turn(relay)
        if reply:
            reply.turn.calls = judge_turn(reply, request.tools, self._preset)
            messages = [Message(role="user", text=clip(text, MAX_KEPT_CHARS)) for text in self._unheard(request)]
            self._system_prompts.setdefault(request.conversation, clip(request.system, MAX_KEPT_CHARS))
            self._messages[relay] = [*messages, self._message_of(relay)]
        request.forget_history()
        # An agent may send its next request before this one has been parsed.
        for later in self.relays[self.relays.index(relay) + 1 :]:
            self._answer(later)

    def _unheard(self, request: AgentRequest) -> list[str]:
        """Where an agent has dropped the model's last turn, what led to that turn seems new again."""
        place, texts = (request.conversation, request.model_items), request.new_user_texts
        heard, said = self._heard.get(place), "\n".join(texts)
        self._heard[place] = said
        return [said.removeprefix(heard).strip()] if heard and said != heard and said.startswith(heard) else texts

    def _message_of(self, relay: Relay) -> Message:
        reply = relay.reply
        assert reply
        text, reasoning = clip(reply.text, MAX_KEPT_CHARS), clip(reply.reasoning, MAX_KEPT_CHARS)
        message = Message(role="assistant", text=text, reasoning=reasoning)
        for number, judged in enumerate(reply.turn.calls):
            call = reply.calls[number] if reply.calls else None
            exchange = Exchange(
                name=judged.name, arguments=call.arguments if call else "", fault=judged.fault, result=""
            )
            if call:
                exchange.id, self._unanswered[call.id] = call.id[:200], (judged, exchange)
            message.calls.append(exchange)
        return message

    def write_into(
        self, trajectory: Trajectory, conversations: dict[int, int], ended_at: float, contention: float | None
    ) -> None:
        """`conversations` numbers those that this agent has had so far."""
        for relay in self.relays:
            if relay.failure:
                start, end = clock.failed_span(relay, self.relays, ended_at)
                relay.failure.seconds = max(end - start, 0)
                trajectory.failed_attempts.append(relay.failure)
            elif relay.reply and self.is_side_call(relay):
                relay.reply.turn.calls = []
                trajectory.side_calls.append(relay.reply.turn)
            elif relay.reply:
                key, messages = relay.request.conversation, self._messages[relay]
                if key not in conversations:
                    conversations[key] = trajectory.new_conversation()
                    if prompt := self._system_prompts[key]:
                        messages = [Message(role="system", text=prompt), *messages]
                for message in messages:
                    message.conversation = conversations[key]
                trajectory.messages += messages
                pause = clock.pause_after(relay, self.relays, ended_at)
                for call in relay.reply.turn.calls:
                    call.seconds = pause / len(relay.reply.turn.calls)
                trajectory.turns.append(relay.reply.turn)
                trajectory.add_tools(relay.request.tools)
                trajectory.simulated |= relay.reply.simulated
        times = clock.divide(self.relays, ended_at)
        trajectory.model_seconds += times.model
        trajectory.tool_seconds += times.tools
        trajectory.add_contention(contention and min(contention, times.tools))
