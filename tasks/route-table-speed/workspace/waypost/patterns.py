from .syntax import Literal, Parameter, is_optional, parse


class Pattern:
    def __init__(self, template, converters, ignore_case=False, prefix=False):
        self.template = template
        self.parts = parse(template)
        self.converters = converters
        self.ignore_case = ignore_case
        self.prefix = prefix
        for part in self.parts:
            if isinstance(part, Parameter):
                converters[part.converter]  # fail early on an unknown name

    def match(self, segments):
        """(params, segments left over) or None. Only a prefix pattern leaves any over."""
        return self._match(self.parts, segments)

    def _match(self, parts, segments):
        if not parts:
            return ({}, segments) if self.prefix or not segments else None
        part = parts[0]
        if not segments:
            return ({}, segments) if is_optional(part) else None
        if isinstance(part, Literal):
            return self._match(parts[1:], segments[1:]) if self._same(part.text, segments[0]) else None
        converter = self.converters[part.converter]
        for taken in range(len(segments) if converter.spans else 1, 0, -1):
            text = "/".join(segments[:taken])
            if not text.startswith(part.before) or not text[len(part.before) :].endswith(part.after):
                continue
            try:
                value = converter.convert(text[len(part.before) : len(text) - len(part.after)])
            except ValueError:
                continue
            if found := self._match(parts[1:], segments[taken:]):
                return {part.name: value, **found[0]}, found[1]
        return None

    def _same(self, literal, segment):
        return literal.casefold() == segment.casefold() if self.ignore_case else literal == segment
