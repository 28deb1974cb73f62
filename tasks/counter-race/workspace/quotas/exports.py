def run_export(counter, account, plan, day, render):
    """Charge for one export and run it. A failed export is free."""
    counter.consume(account, plan, day)
    try:
        return render()
    except Exception:
        counter.refund(account, day)
        raise
