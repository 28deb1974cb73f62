"""The agent loop. A model's mistake is data: it is told, the mistake is counted, and the work goes on."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from harness.agent import prompts
from harness.agent.trajectory import FINAL_STOPS, MAX_KEPT_CHARS, Trajectory
from harness.config import RunSettings
from harness.endpoints import Call, Reply, Session, Stop
from harness.records import EndReason, Exchange, Fault, Message, ToolCall, Turn
from harness.text import clip, excerpt
from harness.tools import Result, Toolbox, leaked_calls

MAX_CUT_TURNS = 3
MAX_CALLS_A_TURN = 200


@dataclass
class Agent:
    """One model's conversation. Others may add to the trajectory, before it or in the middle of a turn."""

    _session: Session
    _toolbox: Toolbox
    _limits: RunSettings
    _trajectory: Trajectory
    _max_faults: int | None
    _delegate: Callable[[str, float], Awaitable[str]]
    _has_changed_files: Callable[[], bool]
    _conversation: int

    def __post_init__(self) -> None:
        self.last_words = ""
        self._message = Message(role="assistant")

    async def work(self, message: str) -> EndReason:
        """One attempt, with the whole of each limit."""
        trajectory = self._trajectory
        self._turns: list[Turn] = []
        self._cut_turns = 0
        self._was_told_to_go_on = trajectory.left_no_work = False
        self._deadline = trajectory.model_seconds + trajectory.tool_seconds + self._limits.max_episode_seconds
        self._toolbox.forget_calls()
        self._say(message)
        try:
            return await self._take_turns()
        finally:
            trajectory.failed_attempts += self._session.failed_attempts
            self._session.failed_attempts.clear()

    async def close(self) -> None:
        await self._session.close()

    async def _take_turns(self) -> EndReason:
        while not (limit := self._limit_reached()):
            reply = await self._session.complete(self._seconds_left)
            self._record_reply(reply)
            if reply.stop in FINAL_STOPS:
                return FINAL_STOPS[reply.stop]
            if reply.stop is Stop.PAUSED:
                continue
            ending = await self._run_calls(reply.calls) if reply.calls else await self._answer_text(reply)
            if ending:
                return ending
        return limit

    @property
    def _seconds_left(self) -> float:
        # Only the time that a user would wait: the harness's queues and retries must not fail a model.
        return self._deadline - self._trajectory.model_seconds - self._trajectory.tool_seconds

    def _limit_reached(self) -> EndReason | None:
        if self._cut_turns >= MAX_CUT_TURNS:
            return EndReason.OUTPUT_LIMIT
        if self._seconds_left <= 0:
            return EndReason.TIME_LIMIT
        if (
            self._max_faults
            and sum(bool(call.fault) for turn in self._turns for call in turn.calls) >= self._max_faults
        ):
            return EndReason.FAULT_LIMIT
        return EndReason.TURN_LIMIT if len(self._turns) >= self._limits.max_turns else None

    async def _run_calls(self, calls: list[Call]) -> EndReason | None:
        results, limit = [], None
        for number, call in enumerate(calls):
            if number >= MAX_CALLS_A_TURN or (self._seconds_left <= 0 and call.name != "finish"):
                limit = EndReason.OUTPUT_LIMIT if number >= MAX_CALLS_A_TURN else EndReason.TIME_LIMIT
                break
            if call.truncated:
                result = self._toolbox.noted(call.name, call.arguments, Result(prompts.TRUNCATED, Fault.TRUNCATED))
            else:
                result = await asyncio.to_thread(self._toolbox.call, call.name, call.arguments, self._seconds_left)
            if call.name == "delegate" and not result.fault:
                result.text = await self._delegate(result.words, self._seconds_left)
            elif result.ends:
                self.last_words = result.words or self.last_words
            self._record_call(call.name, call.arguments, result, call.id)
            results.append(result)
        answers = [(call, result.text, bool(result.fault)) for call, result in zip(calls, results, strict=False)]
        # A follow-up sends this history again, and every API refuses a call that has no result.
        answers += [(call, prompts.NOT_RUN, True) for call in calls[len(results) :]]
        self._session.conversation.add_results(answers)
        return limit or next((result.ends for result in reversed(results) if result.ends), None)

    async def _answer_text(self, reply: Reply) -> EndReason | None:
        """A turn with no call: a final answer, or an attempt at a call that never arrived as one."""
        names = leaked_calls(reply.text, self._toolbox.tools)[:MAX_CALLS_A_TURN]
        if reply.stop is Stop.REJECTED:
            fault, feedback = Fault.REJECTED, prompts.REJECTED.format(reason=excerpt(reply.rejection))
        elif reply.stop is Stop.LENGTH:
            # Some servers drop a call that was cut, and leave nothing but its tokens.
            vanished = not (reply.text.strip() or reply.reasoning or reply.turn.reasoning_tokens)
            if not (names or vanished):
                self._say(prompts.CUT_OFF)
                return None
            fault, feedback = Fault.TRUNCATED, prompts.TRUNCATED
        elif names:
            fault, feedback = Fault.LEAKED, prompts.LEAKED
        else:
            return EndReason.REPLY if reply.text.strip() else await self._answer_empty_turn()
        result = self._toolbox.noted("", reply.text, Result(feedback, fault))
        for name in names if fault is Fault.LEAKED else names[-1:] or [""]:
            self._record_call(name, "", result)
        self._say(feedback)
        return result.ends

    async def _answer_empty_turn(self) -> EndReason | None:
        """After a change, silence looks like the end of the work. Before any, it claims nothing."""
        changed = await asyncio.to_thread(self._has_changed_files)
        if changed or self._was_told_to_go_on:
            self._trajectory.left_no_work = not changed
            return EndReason.EMPTY_REPLY
        self._was_told_to_go_on = True
        self._say(prompts.GO_ON)
        return None

    def _say(self, text: str) -> None:
        self._session.conversation.add_user(text)
        self._trajectory.messages.append(Message(role="user", text=text, conversation=self._conversation))

    def _record_reply(self, reply: Reply) -> None:
        trajectory, turn = self._trajectory, reply.turn
        before = self._turns[-1].input_tokens if self._turns else None
        # The history only grows, except that servers forget earlier reasoning once the user speaks again.
        forgot_reasoning = trajectory.messages[-1].role == "user" and any(
            earlier.reasoning_tokens for earlier in self._turns
        )
        if before and turn.input_tokens and turn.input_tokens <= before and not forgot_reasoning:
            turn.deviations.append("history_dropped")
        self.last_words = clip(reply.text, MAX_KEPT_CHARS)
        self._message = Message(role="assistant", text=self.last_words, reasoning=clip(reply.reasoning, MAX_KEPT_CHARS))
        self._message.conversation = self._conversation
        self._turns.append(turn)
        trajectory.turns.append(turn)
        trajectory.messages.append(self._message)
        trajectory.model_seconds += turn.seconds
        trajectory.simulated |= reply.simulated
        self._cut_turns = self._cut_turns + 1 if reply.stop is Stop.LENGTH else 0

    def _record_call(self, name: str, arguments: str, result: Result, call_id: str | None = None) -> None:
        seconds, detail = result.seconds or 0, excerpt(result.text, 200) if result.fault else None
        call = ToolCall(name=name[:100], fault=result.fault, detail=detail, flags=result.flags, seconds=seconds)
        self._turns[-1].calls.append(call)
        exchange = Exchange(name=name, arguments=arguments, fault=result.fault, result=result.text, id=call_id)
        self._message.calls.append(exchange)
        self._trajectory.tool_seconds += seconds
        self._trajectory.add_contention(result.contention_seconds)
