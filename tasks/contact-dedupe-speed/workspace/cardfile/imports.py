from .matcher import Matcher
from .model import Suggestion


def preview_import(book, rows, matcher=None):
    """For each row, the card it would be merged into: the strongest match, and the earliest among equals.

    A row without a match becomes a new card at the end of the book, which later rows can match.
    """
    matcher = matcher or Matcher()
    cards = list(book)
    suggestions = []
    for row in rows:
        best, target = None, None
        for card in cards:
            match = matcher.compare(card, row)
            if match and (best is None or match.score > best.score):
                best, target = match, card
        if best:
            suggestions.append(Suggestion(row.id, target.id, best.reason))
        else:
            suggestions.append(Suggestion(row.id))
            cards.append(row)
    return suggestions
