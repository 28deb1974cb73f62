import json
from datetime import date, datetime, timedelta

from .dates import add_months
from .model import Series
from .ruletext import format_rule, parse_rule


def _to_record(series):
    return {
        "id": series.id,
        "title": series.title,
        "start": series.start.isoformat(),
        "minutes": series.duration // timedelta(minutes=1),
        "rule": format_rule(series.rule),
        "month_day": series.month_day,
        "cancelled": sorted(day.isoformat() for day in series.cancelled),
        "moved": {day.isoformat(): start.isoformat() for day, start in sorted(series.moved.items())},
    }


def _from_record(record):
    series = Series(
        id=record["id"],
        title=record["title"],
        start=datetime.fromisoformat(record["start"]),
        duration=timedelta(minutes=record["minutes"]),
        rule=parse_rule(record["rule"]),
        cancelled={date.fromisoformat(day) for day in record["cancelled"]},
        moved={date.fromisoformat(day): datetime.fromisoformat(start) for day, start in record["moved"].items()},
        month_day=record.get("month_day"),
    )
    return series


def dumps(all_series):
    return json.dumps({"series": [_to_record(series) for series in all_series]}, indent=2)


def loads(text):
    return [_from_record(record) for record in json.loads(text)["series"]]
