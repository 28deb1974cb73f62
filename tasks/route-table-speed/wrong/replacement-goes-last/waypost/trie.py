from .syntax import Literal, is_optional

# A parameter is two edges: (ONE or MANY, the text before it), then the text after it.
ONE, MANY = object(), object()


class Node:
    def __init__(self):
        self.children = {}
        self.exact = set()
        self.prefixes = set()


class Trie:
    """Narrows a table to the names whose fixed text fits a path. Pattern.match has the last word."""

    def __init__(self, converters, ignore_case):
        self.version = converters.version
        self._converters = converters
        self._fold = str.casefold if ignore_case else str
        self._root = Node()
        self._filed = {}

    def add(self, entry):
        self.discard(entry.name)
        if not entry.enabled:
            return
        node, ends = self._root, []
        for part in entry.pattern.parts:
            if is_optional(part):
                ends.append(node)
            if isinstance(part, Literal):
                key = self._fold(part.text)
            else:
                kind = MANY if self._converters[part.converter].spans else ONE
                node, key = node.children.setdefault((kind, part.before), Node()), part.after
            node = node.children.setdefault(key, Node())
        self._filed[entry.name] = [end.prefixes if entry.pattern.prefix else end.exact for end in (*ends, node)]
        for names in self._filed[entry.name]:
            names.add(entry.name)

    def discard(self, name):
        for names in self._filed.pop(name, ()):
            names.discard(name)

    def names(self, segments):
        found, seen, pending = set(), set(), [(self._root, 0)]
        while pending:
            node, at = state = pending.pop()
            if state in seen:
                continue
            seen.add(state)
            found |= node.prefixes
            if at == len(segments):
                found |= node.exact
                continue
            if child := node.children.get(self._fold(segments[at])):
                pending.append((child, at + 1))
            for kind, stop in ((ONE, at + 1), (MANY, len(segments))):
                for length in range(len(segments[at]) + 1):
                    if opened := node.children.get((kind, segments[at][:length])):
                        pending.extend(_closings(opened, segments, at, stop))
        return found


def _closings(node, segments, start, stop):
    for last in range(start, stop):
        for cut in range(len(segments[last]) + 1):
            if child := node.children.get(segments[last][cut:]):
                yield child, last + 1
