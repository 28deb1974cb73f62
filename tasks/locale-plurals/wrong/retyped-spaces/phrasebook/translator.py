from .catalogues import CATALOGUES
from .digits import format_int
from .plurals import category


def language_of(locale):
    return locale.partition("-")[0]


class Translator:
    def __init__(self, locale):
        self.locale = locale

    def text(self, key, **values):
        _, message = self._find(key)
        if isinstance(message, dict):
            raise TypeError(f"{key} needs plural()")
        return self._fill(message, values)

    def plural(self, key, count, **values):
        language, message = self._find(key)
        if not isinstance(message, dict):
            raise TypeError(f"{key} has no plural forms")
        return self._fill(message[category(language, count)], {**values, "count": count})

    def _find(self, key):
        """Try the locale, then its language, then English."""
        for locale in (self.locale, language_of(self.locale), "en"):
            if key in CATALOGUES.get(locale, {}):
                return language_of(locale), CATALOGUES[locale][key]
        raise KeyError(key)

    def _fill(self, template, values):
        """Numbers are written the reader's way, whichever catalogue the message came from."""
        language = language_of(self.locale)
        return template.format(**{k: format_int(v, language) if isinstance(v, int) else v for k, v in values.items()})
