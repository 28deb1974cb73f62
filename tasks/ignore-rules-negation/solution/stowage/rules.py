r"""Reading rule files.

One rule a line, in UTF-8. Empty lines and lines that start with `#` are skipped. White space at the end of a line is
dropped, except for a space escaped with `\`. A leading `!` makes the rule include rather than ignore (write `\!` or `\#`
for a name that starts that way). With a trailing `/` a rule matches only directories. A pattern with a `/` at its start
or in its middle is anchored to the rule file's directory; any other matches a name at any depth below it.
"""

import re
from dataclasses import dataclass

from . import glob
from .paths import split

RULE_FILE = ".stowignore"
SIGNIFICANT = re.compile(r"(?:\\.|.)*?(?=\s*$)")


@dataclass(frozen=True)
class Rule:
    pattern: tuple
    include: bool
    directories_only: bool
    source: str
    line: int
    base: str

    def _relative(self, path):
        return split(path)[len(split(self.base)) :]

    def covers(self, path, is_dir):
        names = self._relative(path)
        longest = len(names) - (self.directories_only and not is_dir)
        return any(glob.match(self.pattern, names[:length]) for length in range(1, longest + 1))

    def reaches_into(self, directory):
        return glob.match_below(self.pattern, self._relative(directory))


def read_rules(tree, source, base, used, reading=()):
    """The rules that `source` gives the directory `base`. Adds the paths named by `@use` to `used`."""
    if source in reading or not tree.is_file(source):
        return []
    rules = []
    for number, line in enumerate(tree.read(source).decode("utf-8").splitlines(), 1):
        line = SIGNIFICANT.match(line)[0]
        if not line or line.startswith("#"):
            continue
        if line.startswith("@use "):
            shared = line.removeprefix("@use ")
            used.add(shared)
            rules += read_rules(tree, shared, base, used, (*reading, source))
            continue
        include = line.startswith("!")
        line = line.removeprefix("!")
        directories_only = line.endswith("/")
        line = line.removesuffix("/")
        if not line:
            continue
        segments = split(line.removeprefix("/")) if "/" in line else ["**", line]
        rules.append(Rule(tuple(segments), include, directories_only, source, number, base))
    return rules
