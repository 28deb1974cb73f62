"""What a commit adds, and which of its new names the tests depend on. For Python and JavaScript."""

import re
from dataclasses import dataclass
from functools import cached_property

from harness.taskgen.commit_heuristics import is_source, is_test
from harness.taskgen.git import Repository

_COMMENT = re.compile(
    r'"""[\s\S]*?"""|^[ \t]*(?:/\*|\* |\*/|>>>|:\w+[ :]).*|(?:^|[ \t])(?:#|//)(?: .*)?$', re.MULTILINE
)
_PARAMETERS = r"(?:<[^()\n]*>)?\((?:[^()]|\([^()]*\))*\)"
_SIGNATURE = re.compile(
    rf"""^[ \t]*(?:(?:export|default|declare|abstract|public|static|async|get|set)[ ])*(?:
        (?:def|class|function\*?|interface|enum)[ ](?P<declared>[\w$]+)(?:{_PARAMETERS})?.*
      | (?!(?:if|for|while|switch|catch)\b)(?P<method>[\w$]+){_PARAMETERS}(?::[^\n{{]+)?[ ]\{{
    )
    | ^(?:export[ ](?:const|let|type)[ ]|(?:module\.)?exports\.)(?P<exported>[\w$]+)
      (?:[ ]=[ ](?:async[ ])?{_PARAMETERS})?
    | ^[ \t]*(?P<constant>[A-Z][A-Z0-9_]+)[ ]=
    | ^[ \t]*(?P<option>[\w$]+)\?:.*""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Diff:
    solution: str
    tests: str
    """Git diffs of the source and of the tests, without changelogs, docs and lock files."""
    before: str = ""
    """The text that the files which they touch had."""

    @property
    def source_lines(self) -> int:
        return len(_lines(self.solution, "+-"))

    @cached_property
    def added_code(self) -> str:
        return _COMMENT.sub("", "\n".join(_lines(self.solution, "+")))

    @property
    def added_bodies(self) -> str:
        return _SIGNATURE.sub("", self.added_code)

    @property
    def changed_code(self) -> str:
        return "\n".join([self.added_code, *_lines(self.solution, "-")])

    @cached_property
    def old_text(self) -> str:
        return "\n".join([self.before, *_lines(self.solution + self.tests, " -")])

    @cached_property
    def new_tests(self) -> str:
        return "\n".join(_lines(self.tests, "+"))

    @cached_property
    def interface(self) -> list[str]:
        """What the change defines and the tests use: a function, class or constant by name, a parameter by keyword."""
        signatures = list(_SIGNATURE.finditer(self.added_code))
        defined = {found[found.lastgroup] for found in signatures if found.lastgroup}
        parameters = {name for found in signatures for name in re.findall(r"[(,{]\s*(\w+)", found[0])}
        # Where only a line of a long signature is new.
        parameters |= set(re.findall(r"^[ \t]+(\w+)(?::.*|=.*),$", self.added_code, re.MULTILINE))
        keywords = set(re.findall(r"[(,{]\s*(\w+)(?:=(?!=)|: )", self.new_tests))
        used = (defined & words(self.new_tests) | parameters & keywords) - words(self.old_text)
        return sorted(name for name in used if len(name) > 2 and not name.startswith("__") and name != "constructor")


def read_diff(repository: Repository, commit: str) -> Diff:
    """Against the first parent, so that a merge stands for its whole branch."""
    patch = repository.git("diff-tree", "-p", "--no-renames", f"{commit}^", commit, "--").decode(errors="replace")
    diffs = {path: diff for path, diff in diffs_by_path(patch).items() if is_source(path) or is_test(path)}
    before = repository.read([blob for path, blob in repository.tree(f"{commit}^").items() if path in diffs])
    return Diff(
        solution="".join(diff for path, diff in diffs.items() if is_source(path)),
        tests="".join(diff for path, diff in diffs.items() if is_test(path)),
        before=b"\n".join(before).decode(errors="replace"),
    )


def diffs_by_path(patch: str) -> dict[str, str]:
    """Only the text files whose lines change."""
    diffs = {}
    for diff in re.split(r"^(?=diff --git )", patch, flags=re.MULTILINE):
        if found := re.search(r'^--- "?(?:a/(.*?)|/dev/null)"?\t?\n\+\+\+ "?(?:b/(.*?)|/dev/null)"?\t?$', diff, re.M):
            diffs[found[2] or found[1]] = diff
    return diffs


def words(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", text))


def _lines(patch: str, signs: str) -> list[str]:
    hunks = re.findall(r"^@@ .*\n((?:[ +\\-].*\n?|\n)*)", patch, re.MULTILINE)
    return [line[1:].rstrip() for hunk in hunks for line in hunk.split("\n") if line and line[0] in signs]
