"""The whole state as JSON."""

import json
from dataclasses import asdict
from datetime import date

from .catalog import Plan
from .coupons import Coupon
from .invoices import Invoice, Line
from .subscriptions import Subscription


def _dates(row, *names):
    return row | {name: date.fromisoformat(row[name]) for name in names if row.get(name)}


def dump(catalog, subscriptions, ledger):
    state = {
        "plans": [[plan.code, plan.interval, list(plan.prices.items())] for plan in catalog.plans.values()],
        "subscriptions": [asdict(sub) for sub in subscriptions.values()],
        "invoices": [asdict(invoice) for invoice in ledger.invoices.values()],
        "credit": ledger.credit,
    }
    return json.dumps(state, default=date.isoformat)


def load(text, catalog, subscriptions, ledger):
    state = json.loads(text)
    for code, interval, prices in state["plans"]:
        catalog.plans[code] = Plan(code, interval, {date.fromisoformat(day): cents for day, cents in prices})
    for row in state["subscriptions"]:
        row = _dates(row, "started", "anchor", "cancelled")
        row["coupon"] = row["coupon"] and Coupon(**row["coupon"])
        subscriptions[row["id"]] = Subscription(**row)
    for row in state["invoices"]:
        row = _dates(row, "dated")
        row["lines"] = tuple(Line(**_dates(line, "start", "end")) for line in row["lines"])
        ledger.invoices[row["key"]] = Invoice(**row)
    ledger.credit.update(state["credit"])
