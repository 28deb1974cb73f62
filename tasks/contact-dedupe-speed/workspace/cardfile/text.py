import unicodedata


def fold(text):
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def within(a, b, typos):
    """Whether so many insertions, deletions, replacements or swaps of neighbours turn a into b."""
    if a == b:
        return True
    if typos == 0 or abs(len(a) - len(b)) > typos:
        return False
    start = 0
    while a[start : start + 1] == b[start : start + 1]:
        start += 1
    a, b = a[start:], b[start:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if len(a) > 1 and a[:2] == b[:2][::-1]:
        rests.append((a[2:], b[2:]))
    return any(within(x, y, typos - 1) for x, y in rests)
