from . import nodes
from .expressions import Words
from .lexer import tokenize


class Parser:
    def __init__(self, source):
        self._tokens = tokenize(source)
        self._captures = 0

    def parse(self):
        return self._body(None)[0]

    def _body(self, opener, *closers):
        """Read up to one of the closing tags. Returns the nodes and that tag."""
        body = []
        for token in self._tokens:
            if token.kind == "text":
                body.append(nodes.Text(token.line, token.text))
                continue
            words = Words(token)
            if token.kind == "output":
                body.append(nodes.Output(token.line, self._last_expression(words)))
                continue
            tag = words.name()
            if tag in closers:
                words.end()
                return body, tag
            handler = getattr(self, f"_tag_{tag}", None)
            if handler is None:
                words.fail(f"unexpected tag {tag!r}")
            body.append(handler(words))
        if opener:
            opener.fail(f"missing {closers[-1]}")
        return body, None

    def _last_expression(self, words):
        value = words.expression()
        words.end()
        return value

    def _tag_if(self, words):
        value = self._last_expression(words)
        body, closer = self._body(words, "else", "endif")
        otherwise = self._body(words, "endif")[0] if closer == "else" else []
        return nodes.If(words.line, value, body, otherwise)

    def _tag_for(self, words):
        target = words.name()
        words.expect("in")
        value = self._last_expression(words)
        return nodes.For(words.line, target, value, self._body(words, "endfor")[0])

    def _tag_set(self, words):
        target = words.name()
        words.expect("=")
        return nodes.Set(words.line, target, self._last_expression(words))

    def _tag_include(self, words):
        value = words.expression()
        optional = bool(words.accept("ignore"))
        if optional:
            words.expect("missing")
        bindings = self._bindings(words)
        only = bool(words.accept("only"))
        words.end()
        return nodes.Include(words.line, value, optional, bindings, only)

    def _bindings(self, words):
        bindings = []
        more = words.accept("with")
        while more:
            target = words.name()
            words.expect("=")
            bindings.append((target, words.expression()))
            more = words.accept(",")
        return bindings

    def _tag_wrap(self, words):
        node = self._tag_include(words)
        node.body, node.wraps = self._body(words, "endwrap")[0], True
        return node

    def _tag_content(self, words):
        if self._captures:
            words.fail("content inside a capture")
        bindings = self._bindings(words)
        words.end()
        return nodes.Content(words.line, bindings)

    def _tag_capture(self, words):
        target = words.name()
        words.end()
        self._captures += 1
        body = self._body(words, "endcapture")[0]
        self._captures -= 1
        return nodes.Capture(words.line, target, body)
