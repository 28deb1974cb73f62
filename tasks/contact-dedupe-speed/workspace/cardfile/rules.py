"""Reasons to think that two cards are one person."""

from .fields import addresses, full_birthday, numbers
from .names import similar
from .text import fold


def email(a, b, settings):
    return any(mailbox not in settings.shared_mailboxes for mailbox, _ in addresses(a) & addresses(b))


def mailbox(a, b, settings):
    shared = any(mailbox in settings.shared_mailboxes for mailbox, _ in addresses(a) & addresses(b))
    return shared and similar(a, b, settings)


def phone(a, b, settings):
    """Country and area codes are often left off. Cards saved from a call log have no name to disagree with."""
    ours, theirs = numbers(a, settings), numbers(b, settings)
    if not any(x.endswith(y) or y.endswith(x) for x in ours for y in theirs):
        return False
    if not fold(a.given + a.family) or not fold(b.given + b.family):
        return True
    return similar(a, b, settings)


def address(a, b, settings):
    postcode = fold(a.postcode)
    return bool(postcode) and postcode == fold(b.postcode) and similar(a, b, settings)


def birthday(a, b, settings):
    if not a.birthday or a.birthday[-5:] != b.birthday[-5:]:
        return False
    if full_birthday(a) and full_birthday(b) and a.birthday != b.birthday:
        return False
    return similar(a, b, settings)


RULES = {"email": email, "mailbox": mailbox, "phone": phone, "address": address, "birthday": birthday}
