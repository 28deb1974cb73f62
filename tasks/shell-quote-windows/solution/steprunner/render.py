from .quoting import quote_posix, quote_powershell, quote_windows


def _posix(step):
    words = [f"{name}={quote_posix(value)}" for name, value in step.env.items()]
    return " ".join(words + [quote_posix(arg) for arg in step.argv])


def _windows(step):
    return " ".join(quote_windows(arg) for arg in step.argv)


def _powershell(step):
    statements = [f"$env:{name} = {quote_powershell(value)}" for name, value in step.env.items()]
    statements.append("& " + " ".join(quote_powershell(arg) for arg in step.argv))
    return "; ".join(statements)


TARGETS = {"posix": _posix, "windows": _windows, "powershell": _powershell}


def render(step, target):
    if target not in TARGETS:
        raise ValueError(f'unknown target "{target}"')
    return TARGETS[target](step)
