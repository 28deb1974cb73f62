from .model import Match
from .rules import RULES
from .settings import Settings


class Matcher:
    def __init__(self, settings=None):
        self.settings = settings or Settings()

    def compare(self, earlier, later):
        """The strongest match between two cards, or None. Among equal scores the rule listed first wins."""
        for reason, score in sorted(self.settings.scores, key=lambda item: -item[1]):
            if RULES[reason](earlier, later, self.settings):
                return Match(reason, score)
        return None
