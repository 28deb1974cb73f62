from collections import defaultdict
from dataclasses import dataclass

from .accounts import CREDIT, DEBIT, normal_side, opposite
from .errors import LedgerError, NotFound


@dataclass(frozen=True)
class Posting:
    account: str
    side: str
    amount: int

    @property
    def change(self):
        """The effect on the account's balance."""
        return self.amount if self.side == normal_side(self.account) else -self.amount


@dataclass(frozen=True)
class Entry:
    id: int
    kind: str
    ref: str
    postings: tuple[Posting, ...]


def debits(amounts):
    return [Posting(account, DEBIT, amount) for account, amount in amounts.items() if amount]


def credits(amounts):
    return [Posting(account, CREDIT, amount) for account, amount in amounts.items() if amount]


class Journal:
    def __init__(self):
        self._entries = []
        self._by_ref = defaultdict(list)
        self._balances = defaultdict(int)
        self._reversed = set()

    def __iter__(self):
        return iter(self._entries)

    def post(self, kind, ref, postings):
        if not postings or any(posting.amount <= 0 for posting in postings):
            raise LedgerError("postings must be positive")
        if sum(p.amount if p.side == DEBIT else -p.amount for p in postings):
            raise LedgerError("entry does not balance")
        entry = Entry(len(self._entries) + 1, kind, ref, tuple(postings))
        self._entries.append(entry)
        self._by_ref[ref].append(entry)
        for posting in postings:
            self._balances[posting.account] += posting.change
        return entry

    def mirror(self, entry_id):
        """The postings that cancel an entry."""
        return [Posting(p.account, opposite(p.side), p.amount) for p in self.get(entry_id).postings]

    def reverse(self, entry_id):
        if self.is_reversed(entry_id):
            raise LedgerError(f"entry {entry_id} is already reversed")
        entry = self.post("reversal", f"entry:{entry_id}", self.mirror(entry_id))
        self._reversed.add(entry_id)
        return entry

    def is_reversed(self, entry_id):
        return entry_id in self._reversed

    def get(self, entry_id):
        if not 1 <= entry_id <= len(self._entries):
            raise NotFound(f"no entry {entry_id}")
        return self._entries[entry_id - 1]

    def for_ref(self, ref):
        return list(self._by_ref.get(ref, ()))

    def balance(self, account):
        return self._balances.get(account, 0)
