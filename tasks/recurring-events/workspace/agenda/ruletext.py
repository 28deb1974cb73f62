"""Rules to and from their text form."""

from datetime import date

from .dates import WEEKDAYS
from .errors import BadRule
from .model import Rule

FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")


def _positive(text):
    number = int(text)
    if number < 1:
        raise ValueError(f"{text} is not positive")
    return number


def _weekdays(text):
    return tuple(sorted({WEEKDAYS.index(name) for name in text.split(",")}))


_PARTS = {
    "FREQ": ("freq", str),
    "INTERVAL": ("interval", _positive),
    "BYDAY": ("weekdays", _weekdays),
    "COUNT": ("count", _positive),
    "UNTIL": ("until", date.fromisoformat),
}


def parse_rule(text):
    fields = {}
    for part in text.upper().split(";"):
        key, _, value = part.strip().partition("=")
        try:
            name, convert = _PARTS[key]
            fields[name] = convert(value)
        except (KeyError, ValueError):
            raise BadRule(f"cannot read {part!r}") from None
    if fields.get("freq") not in FREQUENCIES:
        raise BadRule("FREQ must be one of " + ", ".join(FREQUENCIES))
    if "weekdays" in fields and fields["freq"] != "WEEKLY":
        raise BadRule("BYDAY needs FREQ=WEEKLY")
    if "count" in fields and "until" in fields:
        raise BadRule("COUNT and UNTIL cannot be combined")
    return Rule(**fields)


def format_rule(rule):
    parts = [f"FREQ={rule.freq}"]
    if rule.interval != 1:
        parts.append(f"INTERVAL={rule.interval}")
    if rule.weekdays:
        parts.append("BYDAY=" + ",".join(WEEKDAYS[n] for n in rule.weekdays))
    if rule.count:
        parts.append(f"COUNT={rule.count}")
    if rule.until:
        parts.append(f"UNTIL={rule.until.isoformat()}")
    return ";".join(parts)
