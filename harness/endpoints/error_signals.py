"""What each provider's errors mean, as one table. The first row that matches decides, on every API and transport."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Meaning(Enum):
    # The model's doing.
    REJECTED = auto()
    """The server could not parse the model's call."""
    CONTEXT = auto()
    REFUSAL = auto()
    # Worth another try.
    RECONNECT = auto()
    RATE_LIMIT = auto()
    SERVER = auto()
    # Wrong with this request alone.
    TOO_LARGE = auto()
    BAD_REQUEST = auto()
    # Wrong with the configuration if the endpoint has never answered, and otherwise with this request.
    BAD_OPTION = auto()
    FORBIDDEN = auto()
    NO_ROUTE = auto()
    # Wrong with every request.
    AUTH = auto()
    QUOTA = auto()
    NO_MODEL = auto()
    REDIRECT = auto()


@dataclass(frozen=True)
class Signal:
    """Every condition that a row gives must hold. The patterns are matched against lower case."""

    meaning: Meaning
    provider: str
    status: str = ""
    """The whole HTTP status. An error inside a stream may have none, which is written 0."""
    code: str = ""
    """Searched for in the error's type, code and other labels."""
    text: str = ""
    """Searched for in the labels and the message."""

    def matches(self, status: int, labels: str, message: str) -> bool:
        return bool(
            (not self.status or re.fullmatch(self.status, str(status)))
            and re.search(self.code, labels)
            and re.search(self.text, f"{labels} {message}")
        )


# A server that has crashed may quote the model's output, so loose wording is trusted only without a 5xx.
_NOT_5XX = "0|4.."

SIGNALS = (
    Signal(Meaning.REDIRECT, "any", status="3.."),
    Signal(Meaning.REJECTED, "Groq", text="tool_use_failed|output_parse_failed"),
    Signal(Meaning.REJECTED, "Ollama, llama.cpp", text="error parsing tool call|failed to parse tool call"),
    Signal(Meaning.RECONNECT, "OpenAI", code="previous_response_not_found|websocket_connection_limit_reached"),
    # A request that is larger than a whole minute's allowance looks like a rate limit, but no wait will help it.
    Signal(Meaning.TOO_LARGE, "Groq, OpenAI", text=r"request too large.{0,300}limit \d+, requested \d+"),
    Signal(Meaning.TOO_LARGE, "Groq", status="413", code="rate_limit"),
    Signal(Meaning.TOO_LARGE, "OpenRouter", status="402", text="prompt tokens limit exceeded|weight_exceeds_budget"),
    # Spent credit often comes as a 429 too.
    Signal(Meaning.QUOTA, "OpenAI", code="insufficient_quota|billing_not_active|credit_balance_exhausted"),
    Signal(Meaning.QUOTA, "OpenAI, Anthropic", code="spend_limit|billing_error|billing_hard_limit"),
    Signal(Meaning.QUOTA, "OpenRouter", code="openrouter_(key_limit|guardrail_budget|workspace_budget)"),
    Signal(Meaning.QUOTA, "LiteLLM", code="type=budget_exceeded"),
    Signal(Meaning.RATE_LIMIT, "OpenRouter", code="in_flight_budget"),
    Signal(Meaning.RATE_LIMIT, "OpenRouter", status="402", code="retry-after"),
    Signal(Meaning.RATE_LIMIT, "any", status="429"),
    Signal(Meaning.RATE_LIMIT, "OpenAI, Anthropic, Cerebras", code="rate_limit|too_many_requests|slow_down"),
    Signal(Meaning.RATE_LIMIT, "Gemini, Bedrock", code="resource_exhausted|throttling|servicequotaexceeded"),
    # A full context window.
    Signal(Meaning.CONTEXT, "OpenAI, Cerebras", text="context[_ ](length|window)[_ ]?exceeded"),
    Signal(Meaning.CONTEXT, "OpenAI", text="input tokens exceed the configured limit"),
    Signal(Meaning.CONTEXT, "OpenAI, vLLM, OpenRouter, Mistral", text="maximum context length"),
    Signal(Meaning.CONTEXT, "OpenAI, Anthropic, Ollama", text=r"exceed(s|ed)? ([\w']+ ){0,4}context(?! deadline)"),
    Signal(Meaning.CONTEXT, "Anthropic, Bedrock, Ollama", text="(prompt|input) (is )?too long|request_too_large"),
    Signal(Meaning.CONTEXT, "Gemini", text="input token count.{0,40}exceeds"),
    Signal(Meaning.CONTEXT, "Groq", text="reduce the length of the messages"),
    Signal(Meaning.CONTEXT, "xAI", text="maximum prompt length"),
    Signal(Meaning.CONTEXT, "llama.cpp", text="exceed_context_size|context size has been exceeded"),
    Signal(Meaning.CONTEXT, "vLLM", text="longer than the maximum model length|context length is only"),
    Signal(Meaning.CONTEXT, "LM Studio, SGLang, Together", text="(greater|longer) than the (model's )?context length"),
    Signal(Meaning.CONTEXT, "TGI, Together", text=r"`inputs` (tokens \+ `max_new_tokens` must be|must have less)"),
    Signal(Meaning.CONTEXT, "MiniMax, Moonshot", text="context window exceeds limit|exceeded model token limit"),
    Signal(Meaning.CONTEXT, "Alibaba, Z.ai", text="range of input length should be|prompt exceeds max length"),
    Signal(Meaning.CONTEXT, "GitHub Copilot", text="max_prompt_tokens_exceeded|prompt token count.{0,40}exceeds"),
    Signal(Meaning.CONTEXT, "others", status=_NOT_5XX, text="context (length |window )?overflow"),
    Signal(Meaning.CONTEXT, "others", status="400|413|422", text="too many (input )?tokens(?!,? (please wait|per))"),
    Signal(Meaning.CONTEXT, "others", status="400|413|422", text="exceeds the maximum allowed (input )?length"),
    # A policy block.
    Signal(Meaning.REFUSAL, "OpenAI", code="(cyber|bio|content)_policy|policy_violation|moderation_blocked"),
    Signal(Meaning.REFUSAL, "Azure", code="content_filter(?!_error)|responsibleaipolicyviolation"),
    Signal(Meaning.REFUSAL, "OpenRouter", code="error_type=refusal|flagged_input"),
    Signal(Meaning.REFUSAL, "Gemini, Alibaba", code="prohibited_content|data_?inspection_?failed"),
    Signal(Meaning.REFUSAL, "Anthropic, Azure", status=_NOT_5XX, text="content (filtering|management) policy"),
    Signal(Meaning.REFUSAL, "OpenAI, OpenRouter", status=_NOT_5XX, text="(input|prompt|request|content) .{0,9}flagged"),
    Signal(Meaning.REFUSAL, "OpenRouter", status="403", text="request blocked:"),
    Signal(Meaning.REFUSAL, "DeepSeek, xAI", status=_NOT_5XX, text="content (exists risk|violates usage guidelines)"),
    Signal(Meaning.REFUSAL, "LiteLLM", text="contentpolicyviolationerror"),
    # OpenAI's `invalid_prompt` is a policy block, but OpenRouter gives that code to any request that it cannot read.
    Signal(Meaning.BAD_REQUEST, "OpenRouter", code="invalid_prompt", text="error_type=|invalid responses api request"),
    Signal(Meaning.REFUSAL, "OpenAI", code="invalid_prompt"),
    # The account or the configuration.
    Signal(Meaning.QUOTA, "any", status="402"),
    Signal(Meaning.QUOTA, "Anthropic", status=_NOT_5XX, text="credit balance|api usage limits|spend_limit"),
    Signal(Meaning.QUOTA, "DeepSeek, OpenRouter", status=_NOT_5XX, text="insufficient[ _](credits|balance|quota)"),
    Signal(Meaning.SERVER, "any", status="408|409|425|5.."),
    Signal(Meaning.SERVER, "Groq", status="424|498|499"),
    Signal(Meaning.AUTH, "any", status="401"),
    Signal(Meaning.AUTH, "Anthropic", code="authentication_error|permission_error"),
    Signal(Meaning.AUTH, "OpenAI, Gemini", text="(valid|wrong|incorrect)[ _]api[ _]key|api key not valid"),
    Signal(Meaning.AUTH, "Bedrock", code="unrecognizedclient|invalidsignature|expiredtoken|incompletesignature"),
    Signal(Meaning.NO_MODEL, "Bedrock", text="model identifier is invalid|with on-demand throughput isn"),
    Signal(Meaning.NO_MODEL, "Azure", code="deploymentnotfound"),
    Signal(Meaning.NO_MODEL, "OpenAI, Groq", code="model_not_found|model_decommissioned"),
    Signal(Meaning.NO_MODEL, "OpenRouter, Ollama", text=r"not a valid model|\bmodel \S+ (not found|does not exist)"),
    Signal(Meaning.FORBIDDEN, "any", status="403"),
    Signal(Meaning.NO_ROUTE, "any", status="404|405"),
    Signal(Meaning.NO_ROUTE, "Anthropic, others", text=r"not_found_error|model\b.{0,100}(not found|not exist)"),
    Signal(Meaning.TOO_LARGE, "any", status="413"),
    Signal(Meaning.BAD_OPTION, "OpenAI", code=r"(unsupported|unknown)_(parameter|value)|param=(?!messages|input)"),
    Signal(
        Meaning.BAD_OPTION,
        "others",
        status="4..",
        text="(unknown|unrecognized|unsupported) (request )?(name|field|argument|parameter|option)"
        "|extra inputs are not permitted|is unsupported|(does not|n't) support|not supported|tool-call-parser",
    ),
    Signal(Meaning.BAD_REQUEST, "any", status="4.."),
    Signal(Meaning.BAD_REQUEST, "OpenAI, Anthropic, Gemini", code="invalid_request|invalid_argument|data_residency"),
    Signal(Meaning.BAD_REQUEST, "Bedrock", code="validationexception"),
)


def meaning_of(status: int, labels: str, message: str) -> Meaning:
    """An error that no row knows is the server's: it is tried again, and never counts against the model."""
    labels, message = labels.lower(), message.lower()
    return next((signal.meaning for signal in SIGNALS if signal.matches(status, labels, message)), Meaning.SERVER)
