"""Finds the cards that could match, and the most each could score. Must cover every rule in rules.py."""

from .fields import addresses, full_birthday, numbers
from .names import spellings
from .text import fold


def _stems(contact, typos):
    """Names within n typos of each other are equal after deleting at most n letters from each."""
    stems = spellings(contact)
    for _ in range(typos):
        stems |= {stem[:i] + stem[i + 1 :] for stem in stems for i in range(len(stem))}
    return stems


def keys(contact, settings):
    """The keys to file a card under, and the keys to look for its matches under. Each starts with its rule."""
    stems = _stems(contact, settings.max_typos)
    filed, wanted = set(), set()

    def by_name(file_as, look_for=None):
        filed.update((*key, stem) for key in file_as for stem in stems)
        wanted.update((*key, stem) for key in look_for or file_as for stem in stems)

    for mailbox, domain in addresses(contact):
        if mailbox in settings.shared_mailboxes:
            by_name([("mailbox", mailbox, domain)])
        else:
            filed.add(("email", mailbox, domain))
            wanted.add(("email", mailbox, domain))
    for number in numbers(contact, settings):
        tails = [number[i:] for i in range(1, len(number) - settings.min_phone_digits + 1)]
        file_as = [("phone", "is", number), *(("phone", "ends", tail) for tail in tails)]
        look_for = [("phone", "ends", number), *(("phone", "is", tail) for tail in (number, *tails))]
        by_name(file_as, look_for)
        filed.update((*key, bool(stems)) for key in file_as)
        wanted.update((*key, False) for key in look_for)
        if not stems:
            wanted.update((*key, True) for key in look_for)
    if postcode := fold(contact.postcode):
        by_name([("address", postcode)])
    if contact.birthday:
        yearless, dated = ("birthday", "--", contact.birthday[-5:]), ("birthday", "dated", contact.birthday[-5:])
        if full_birthday(contact):
            by_name([dated, ("birthday", contact.birthday)], [yearless, ("birthday", contact.birthday)])
        else:
            by_name([yearless], [yearless, dated])
    return filed, wanted


class Index:
    def __init__(self, settings):
        self._scores = dict(sorted(settings.scores, key=lambda item: item[1]))
        self._positions = {}

    def add(self, position, filed):
        for key in filed:
            if key[0] in self._scores:
                self._positions.setdefault(key, []).append(position)

    def ceilings(self, wanted):
        """Position -> the highest score that card could reach."""
        found = {}
        for key in sorted(self._positions.keys() & wanted, key=lambda key: self._scores[key[0]]):
            found.update(dict.fromkeys(self._positions[key], self._scores[key[0]]))
        return found
