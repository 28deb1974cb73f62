from .index import Index, keys
from .matcher import Matcher
from .model import Suggestion


def preview_import(book, rows, matcher=None):
    """For each row, the card it would be merged into: the strongest match, and the earliest among equals.

    A row without a match becomes a new card at the end of the book, which later rows can match.
    """
    matcher = matcher or Matcher()
    cards = list(book)
    index = Index(matcher.settings)
    for i, card in enumerate(cards):
        index.add(i, keys(card, matcher.settings)[0])
    suggestions = []
    for row in rows:
        filed, wanted = keys(row, matcher.settings)
        best, target, rank = None, None, None
        for hope, i in sorted((-ceiling, i) for i, ceiling in index.ceilings(wanted).items()):
            if best and rank < (hope, i):
                break
            match = matcher.compare(cards[i], row)
            if match and (best is None or (-match.score, i) < rank):
                best, target, rank = match, cards[i], (-match.score, i)
        if best:
            suggestions.append(Suggestion(row.id, target.id, best.reason))
        else:
            suggestions.append(Suggestion(row.id))
            index.add(len(cards), filed)
            cards.append(row)
    return suggestions
