from .syntax import Literal, is_optional

ONE, MANY = object(), object()


class Node:
    def __init__(self):
        self.children = {}
        self.exact = set()
        self.prefixes = set()


class Trie:
    """Narrows a table to the names whose literal segments fit a path. Pattern.match has the last word."""

    def __init__(self, converters, ignore_case):
        self.version = converters.version
        self._converters = converters
        self._fold = str.casefold if ignore_case else str
        self._root = Node()
        self._filed = {}

    def add(self, entry):
        node, ends = self._root, []
        for part in entry.pattern.parts:
            if is_optional(part):
                ends.append(node)
            if isinstance(part, Literal):
                key = self._fold(part.text)
            else:
                key = MANY if self._converters[part.converter].spans else ONE
            node = node.children.setdefault(key, Node())
        self.discard(entry.name)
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
            for key in (self._fold(segments[at]), ONE):
                if key in node.children:
                    pending.append((node.children[key], at + 1))
            if MANY in node.children:
                pending.extend((node.children[MANY], end) for end in range(at + 1, len(segments) + 1))
        return found
