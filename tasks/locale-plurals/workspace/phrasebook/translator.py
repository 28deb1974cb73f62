from .catalogues import CATALOGUES
from .digits import format_int


def language_of(locale):
    return locale.partition("-")[0]


class Translator:
    def __init__(self, locale):
        self.locale = locale

    def text(self, key, **values):
        return self._fill(self._find(key), values)

    def _find(self, key):
        """Try the locale, then its language, then English."""
        for locale in (self.locale, language_of(self.locale), "en"):
            if key in CATALOGUES.get(locale, {}):
                return CATALOGUES[locale][key]
        raise KeyError(key)

    def _fill(self, template, values):
        """Numbers are written the reader's way, whichever catalogue the message came from."""
        language = language_of(self.locale)
        return template.format(**{k: format_int(v, language) if isinstance(v, int) else v for k, v in values.items()})
