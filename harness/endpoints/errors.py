"""Classifying a server's error: whose fault it is, and whether to try again."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

import orjson

from harness.endpoints.error_signals import Meaning, meaning_of
from harness.endpoints.reply import Json, Stop

_MODEL_STOPS = {Meaning.REJECTED: Stop.REJECTED, Meaning.CONTEXT: Stop.CONTEXT, Meaning.REFUSAL: Stop.REFUSAL}
# The kind that is stored, where it is not the meaning's own name.
_KINDS = {
    Meaning.BAD_OPTION: "bad_request",
    Meaning.FORBIDDEN: "auth",
    Meaning.NO_ROUTE: "not_found",
    Meaning.NO_MODEL: "not_found",
}
_LABELS = ("type", "code", "status", "param", "error_type", "limit_source", "reason", "details", "innererror")
_MAX_WRAPPERS = 4
_MAX_SEARCHED_CHARS = 10_000
_DELAY_FIELD = re.compile(r"""retry[-_]?(?:delay|after)(?:_seconds|[-_](ms))?\W{1,8}(?:seconds\W{1,4})?(\d+\.?\d*)""")
_DELAY_WORDS = re.compile(r"(?:try again|retry) (?:in|after) ((?:\d+(?:\.\d+)? ?[hms][a-z]* ?)+)")
_UNIT_SECONDS = {"ms": 0.001, "milli": 0.001, "h": 3600, "m": 60, "s": 1}

_FIXES = {
    "auth": "Check the key that `api_key_env` names, or the cloud's sign-in, and that it may use this model.",
    "quota": "Add credit or raise the spending limit.",
    "not_found": "Check `model`, `api` and `base_url`.",
    "bad_request": "If the server names an option that it does not take, list it in `omit`.",
    "redirect": "Set `base_url` to the final address: a redirect is not followed, so that no key goes astray.",
    "not_a_stream": "Check that `base_url` is the API's address (most end in /v1) and that `api` is what it speaks.",
    "connection": "Check `base_url`, and that the server is running.",
    "certificate": "If a private authority signed it, set SSL_CERT_FILE to a file that holds that one's certificate.",
    "too_large": "It can never fit. Raise the account's or the server's limit, or lower `max_output_tokens`.",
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
        self.fatal_at_first = kind in ("connection", "not_a_stream")
        """The same, unless the endpoint has answered before."""

    def __str__(self) -> str:
        fix = _FIXES.get("certificate" if "certificate verify failed" in self.message else self.kind, "")
        return f"{self.message.rstrip('.')}. {fix}".strip()


class ModelStopped(Exception):
    """It came as an error, but it is the model's doing."""

    def __init__(self, stop: Stop, message: str, generation: str = "") -> None:
        self.stop, self.message, self.generation = stop, message, generation


def classify(body: Any, status: int | None = None, headers: Mapping[str, str] | None = None) -> Exception:
    """From an error response, or from an error event inside a stream, which has no status of its own."""
    headers, layers = headers or {}, _layers(body)
    said = ": ".join(dict.fromkeys(map(_message, layers)))
    delay = _retry_after(headers)
    labels = " ".join(map(_labels, layers)) + ("" if delay is None else " retry-after")
    labels += f" {headers.get('x-amzn-errortype', '')}"
    meaning = meaning_of(status or _stated_status(layers), labels[:_MAX_SEARCHED_CHARS], said[:_MAX_SEARCHED_CHARS])
    if meaning in _MODEL_STOPS:
        return ModelStopped(_MODEL_STOPS[meaning], said, str(layers[-1].get("failed_generation") or ""))

    kind = _KINDS.get(meaning, meaning.name.lower())
    if meaning is Meaning.REDIRECT:
        said = f"moved to {headers.get('location')}"
    elif kind == "bad_request" and layers[-1].get("param"):
        said += f" (option: {layers[-1]['param']})"
    error = EndpointError(kind, f"HTTP {status}: {said}" if status else f"error in the stream: {said}", retry=False)
    if meaning is Meaning.RECONNECT:
        error.retry, error.retry_after = True, 0.001
    elif meaning in (Meaning.RATE_LIMIT, Meaning.SERVER):
        error.retry, error.retry_after = headers.get("x-should-retry") != "false", delay or _stated_delay(layers)
    elif meaning in (Meaning.BAD_OPTION, Meaning.FORBIDDEN, Meaning.NO_ROUTE):
        error.fatal, error.fatal_at_first = False, True
    return error


def _layers(body: Any) -> list[Json]:
    """The error, and then each that it wraps. Gateways quote a provider's in `metadata.raw`, or as their message."""
    layers = [_error_in(body)]
    while len(layers) < _MAX_WRAPPERS:
        if raw := layers[-1].get("raw"):
            layers.append(_error_in(decoded(raw) if isinstance(raw, str) else raw))
        elif isinstance(quoted := decoded(_message(layers[-1])), dict):
            layers.append(_error_in(quoted))
        else:
            break
    return layers


def _error_in(body: Any) -> Json:
    """The error's own fields, with those beside it and those of its metadata, as one table."""
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if not isinstance(body, dict):
        return {"message": body} if body else {}
    error, inner = dict(body), body.get("error")
    if isinstance(inner, dict):
        error = {key: body[key] for key in ("status", "status_code", "error_type", "headers") if key in body} | inner
    elif inner:
        error["message"] = f"{inner}: {body['message']}" if body.get("message") else inner
    metadata = error.pop("metadata", None)
    return metadata | error if isinstance(metadata, dict) else error


def _message(error: Json) -> str:
    return str(error.get("message") or error.get("Message") or error.get("detail") or error or "no reason given")


def _labels(error: Json) -> str:
    labels = [f"{key}={error[key]}" for key in _LABELS if error.get(key)]
    if "flagged_input" in error:  # its value is the user's own text, which must not be searched
        labels.append("flagged_input")
    return " ".join(labels)


def _stated_status(layers: list[Json]) -> int:
    codes = (str(error.get(key)) for error in layers for key in ("status_code", "status", "code"))
    return next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), 0)


def _stated_delay(layers: list[Json]) -> float | None:
    """A field such as Google's `retryDelay`, or else words such as "try again in 1m2.5s"."""
    text = str(layers).lower()[:_MAX_SEARCHED_CHARS]
    if field := _DELAY_FIELD.search(text):
        return float(field[2]) * _UNIT_SECONDS[field[1] or "s"]
    if words := _DELAY_WORDS.search(text):
        amounts = re.findall(r"(\d+\.?\d*) ?(ms|milli|h|m|s)", words[1])
        return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in amounts)
    return None


def decoded(body: bytes | str) -> Any:
    """As JSON if it is that, and otherwise as text."""
    try:
        return orjson.loads(body)
    except ValueError:
        return body if isinstance(body, str) else body.decode(errors="replace")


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
