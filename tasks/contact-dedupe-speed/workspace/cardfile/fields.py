"""Canonical forms of what people type."""

import re

DOMAIN_ALIASES = {"mail.example.com": "example.com"}


def addresses(contact):
    """(mailbox, domain) for each usable email address."""
    found = set()
    for email in contact.emails:
        mailbox, _, domain = email.strip().lower().partition("@")
        mailbox = mailbox.partition("+")[0]
        if mailbox and domain:
            found.add((mailbox, DOMAIN_ALIASES.get(domain, domain)))
    return found


def numbers(contact, settings):
    """The digits of each usable phone number, without extension or dialling prefix."""
    found = set()
    for phone in contact.phones:
        digits = re.sub(r"\D", "", re.split(r"x|ext|#", phone.lower())[0]).lstrip("0")
        if len(digits) >= settings.min_phone_digits:
            found.add(digits)
    return found


def full_birthday(contact):
    return "" if contact.birthday.startswith("--") else contact.birthday
