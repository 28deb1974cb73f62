"""What each provider's reasons for ending a turn mean, as one table. Gateways pass them on, so it serves every API."""

from harness.endpoints.reply import Stop

# None means that the server broke off, which is also what a reason that is not listed is taken to mean.
STOP_REASONS: tuple[tuple[str, tuple[str, ...], Stop | None], ...] = (
    ("OpenAI Chat", ("stop", "tool_calls", "function_call"), Stop.END),
    ("OpenAI Chat", ("length",), Stop.LENGTH),
    ("OpenAI", ("content_filter",), Stop.REFUSAL),
    ("OpenAI Responses", ("completed", "done"), Stop.END),
    ("OpenAI Responses", ("incomplete", "max_output_tokens", "max_messages"), Stop.LENGTH),
    ("OpenAI Responses", ("reasoning_deadline_exceeded",), Stop.LENGTH),
    ("OpenAI Responses", ("steered",), Stop.PAUSED),
    ("OpenAI Responses", ("failed", "cancelled", "queued", "in_progress"), None),
    ("Anthropic", ("end_turn", "tool_use", "stop_sequence"), Stop.END),
    ("Anthropic", ("max_tokens",), Stop.LENGTH),
    ("Anthropic", ("pause_turn", "compaction"), Stop.PAUSED),
    ("Anthropic", ("refusal",), Stop.REFUSAL),
    ("Anthropic", ("model_context_window_exceeded",), Stop.CONTEXT),
    ("Anthropic", ("schema_enforcement_failed",), Stop.REJECTED),
    ("Anthropic", ("server_timeout",), None),
    ("Gemini", ("safety", "recitation", "blocklist", "prohibited_content", "spii"), Stop.REFUSAL),
    ("Gemini", ("malformed_function_call", "unexpected_tool_call"), Stop.REJECTED),
    ("Bedrock", ("guardrail_intervened", "content_filtered"), Stop.REFUSAL),
    ("Bedrock", ("malformed_tool_use",), Stop.REJECTED),
    ("Mistral", ("model_length",), Stop.CONTEXT),
    ("Together, TGI", ("eos", "eos_token"), Stop.END),
    ("Cohere", ("complete", "tool_call"), Stop.END),
    ("Z.ai", ("sensitive",), Stop.REFUSAL),
    ("vLLM", ("repetition",), Stop.LENGTH),
    ("OpenRouter, vLLM, DeepSeek, Z.ai", ("error", "abort", "insufficient_system_resource", "network_error"), None),
)
_STOPS = {reason: stop for _, reasons, stop in STOP_REASONS for reason in reasons}


def stop_for(reason: str) -> Stop | None:
    # Gemini writes two reasons in one, as in "content_filter: RECITATION".
    stops = (_STOPS.get(word.strip()) for word in reason.lower().split(":"))
    return next((stop for stop in stops if stop), None)
