from .text import fold, within

SHORT_FORMS = {
    "al": ("albert", "alfred", "alison"),
    "alex": ("alexander", "alexandra"),
    "bill": ("william",),
    "fred": ("alfred", "frederick"),
    "liz": ("elizabeth",),
    "sam": ("samuel", "samantha"),
}


def spellings(contact):
    """The ways this card's name could be written out. Forms often have the two boxes the wrong way round."""
    given, family = fold(contact.given), fold(contact.family)
    if not given and not family:
        return set()
    found = {family + given}
    for form in (given, *SHORT_FORMS.get(given, ())):
        found.add(form + family)
    return found


def similar(a, b, settings):
    ours, theirs = spellings(a), spellings(b)
    return any(within(x, y, settings.max_typos) for x in ours for y in theirs)
