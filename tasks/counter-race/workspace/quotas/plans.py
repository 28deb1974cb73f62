DAILY_EXPORTS = {"free": 5, "team": 100, "business": 2000}


def daily_limit(plan):
    try:
        return DAILY_EXPORTS[plan]
    except KeyError:
        raise ValueError(f"unknown plan: {plan}") from None
