"""Classifying a server's error: whose fault it is, and whether to try again."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from harness.endpoints.reply import Stop

_QUOTA = re.compile(
    r"insufficient_quota|billing_not_active|credit_balance_exhausted|spend_limit|billing_error|credit balance"
    r"|api usage limits|insufficient (credits|balance)"
)
_KEY = re.compile(
    r"authentication_error|permission_error|(invalid|wrong|incorrect)[ _]api[ _]key|api key not valid|valid api key"
)
_MODEL = re.compile(
    r"model_not_found|not_found_error|model_decommissioned|not a valid model|model\b.{0,100}(not found|not exist)"
)
_CONTEXT = re.compile(
    r"context_length_exceeded|exceed_context_size|request_too_large|prompt is too long|maximum context length"
    r"|exceeds? (the )?(available |model's )?context|reduce the length of the messages|input token count.{0,40}exceeds"
)
_REJECTED = re.compile(r"tool_use_failed|output_parse_failed|error parsing tool call|failed to parse tool call")
_LOST_STATE = re.compile(r"previous_response_not_found|websocket_connection_limit_reached")
_RATE = re.compile(r"rate_limit|resource_exhausted|too_many_requests")

_FIXES = {
    "auth": "Check the key in the variable that `api_key_env` names, and that it may use this model.",
    "quota": "Add credit or raise the spending limit.",
    "not_found": "Check `model`, `api` and `base_url`.",
    "bad_request": "If the server names an option that it does not take, list it in `omit`.",
    "redirect": "Set `base_url` to the final address: a redirect is not followed, so that no key goes astray.",
    "not_a_stream": "Check that `base_url` is the API's address (most end in /v1) and that `api` is what it speaks.",
    "connection": "Check `base_url`, and that the server is running.",
    "stalled": "If the model is only slow to start, raise `stall_seconds`.",
    "rate_limit": "Lower `concurrency`, or raise `max_retries`.",
}


class EndpointError(Exception):
    """The endpoint, and not the model, failed to give a turn."""

    def __init__(self, kind: str, message: str, *, retry: bool = True, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.kind, self.message, self.retry, self.retry_after = kind, message, retry, retry_after
        self.fatal = kind in ("auth", "quota", "not_found", "redirect")
        """No other episode of this configuration would do better."""

    def __str__(self) -> str:
        return f"{self.message.rstrip('.')}. {_FIXES.get(self.kind, '')}".strip()


class ModelStopped(Exception):
    """It came as an error, but it is the model's doing."""

    def __init__(self, stop: Stop, message: str, generation: str = "") -> None:
        self.stop, self.message, self.generation = stop, message, generation


def classify(body: Any, status: int | None = None, headers: Mapping[str, str] | None = None) -> Exception:
    """From an error response, or from an error event inside a stream, which has no status of its own."""
    headers = headers or {}
    error = _innermost(body)
    said = str(error.get("message") or error.get("detail") or error or "no reason given")
    labels = " ".join(str(error.get(key) or "") for key in ("type", "code", "status", "details", "param")).lower()
    clues = f"{labels} {said.lower()}"
    message = f"HTTP {status}: {said}" if status else f"error in the stream: {said}"
    if status is None:
        codes = [error.get(key) for key in ("status_code", "status", "code")]
        status = next((code for code in codes if type(code) is int and 400 <= code < 600), None)
    limited = status == 429 or _RATE.search(labels)

    if _REJECTED.search(clues):
        return ModelStopped(Stop.REJECTED, said, str(error.get("failed_generation") or ""))
    if _LOST_STATE.search(labels):
        return EndpointError("reconnect", message, retry_after=0.001)
    if _CONTEXT.search(clues) and not limited:
        return ModelStopped(Stop.CONTEXT, said)
    if status == 402 or _QUOTA.search(labels if limited else clues):
        return EndpointError("quota", message, retry=False)
    if limited or (status or 0) >= 500 or status in (408, 409):
        kind = "rate_limit" if limited else "server"
        retry = headers.get("x-should-retry") != "false"
        return EndpointError(kind, message, retry=retry, retry_after=_retry_after(headers))
    if status in (401, 403) or _KEY.search(clues):
        return EndpointError("auth", message, retry=False)
    if status in (404, 405) or _MODEL.search(clues):
        return EndpointError("not_found", message, retry=False)
    if status and status < 400:
        return EndpointError("redirect", f"HTTP {status}: moved to {headers.get('location')}", retry=False)
    if status or "invalid_request_error" in labels:
        param = f" (option: {error['param']})" if error.get("param") else ""
        return EndpointError("bad_request", message + param, retry=False)
    return EndpointError("server", message)


def _innermost(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if not isinstance(body, dict):
        return {"message": body} if body else {}
    inner = body.get("error")
    if isinstance(inner, dict):
        return {"status": body.get("status"), **inner}
    return {**body, "message": f"{inner}: {body['message']}" if body.get("message") else inner} if inner else body


def _retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif re.fullmatch(r"[\d.]+", value := headers.get("retry-after", "")):
            seconds = float(value)
        else:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return seconds if seconds >= 0 else None
