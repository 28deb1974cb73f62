"""The changes in a history that could be tasks. A merged branch is one change."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from harness.taskgen.commit_heuristics import is_source, is_test
from harness.taskgen.git import Commit, CommitFiles, Repository
from harness.taskgen.skips import Skip
from harness.taskgen.staging import NO_SOURCE, NO_TEST, slug
from harness.text import excerpt

MAX_CHANGED_LINES = 1000
_MERGE_LINE = re.compile(r"\AMerge (pull request|branch|remote-tracking branch|tag) .*|^See merge request .*", re.M)


@dataclass(frozen=True)
class Change:
    repository: Repository
    commit: Commit
    lines: dict[str, int]
    """How many changed, in each file."""

    @property
    def subject(self) -> str:
        return self.commit.message.partition("\n")[0]

    @property
    def title(self) -> str:
        return f"{self.commit.id[:8]} {excerpt(self.subject, 50)}"

    @property
    def name(self) -> str:
        return f"{self.commit.id[:8]}-{slug(self.subject, 40)}".strip("-")

    @property
    def cutoff(self) -> date:
        """The first day whose releases the commit cannot have used."""
        return self.commit.day + timedelta(days=1)

    @cached_property
    def before(self) -> CommitFiles:
        return CommitFiles(self.repository, self.commit.parents[0])

    @cached_property
    def after(self) -> CommitFiles:
        return CommitFiles(self.repository, self.commit.id)

    @property
    def tests(self) -> list[str]:
        """The test files that it adds or edits."""
        return [name for name in self.lines if is_test(name) and name in self.after]

    @property
    def source_lines(self) -> dict[str, int]:
        return {name: lines for name, lines in self.lines.items() if is_source(name)}

    @property
    def is_too_large(self) -> bool:
        return sum(self.source_lines.values()) > MAX_CHANGED_LINES

    def why_unfit(self) -> Skip | None:
        """What shows without running anything."""
        if not self.commit.parents:
            return Skip("has no parent")
        if not self.source_lines:
            return Skip(NO_SOURCE)
        if not any(map(is_test, self.lines)):
            return Skip(NO_TEST)
        if self.is_too_large:
            lines = sum(self.source_lines.values())
            return Skip("is too large", f"{lines:,} lines of source, and the limit is {MAX_CHANGED_LINES:,}")
        return None


def changes(repository: Repository, commits: list[Commit], base: str | None = None) -> Iterator[Change]:
    """Newest first. A branch that is too large for one task is followed by its own commits, back to `base`."""
    for commit in commits:
        change = Change(repository, commit, repository.changed_lines(commit) if commit.parents else {})
        if len(commit.parents) < 2:
            yield change
            continue
        mainline, tip = commit.parents[:2]
        if base and not repository.commits(f"{base}..{tip}"):  # the branch only caught up with the main line
            continue
        branch = repository.commits(f"{mainline}..{tip}")
        yield replace(change, commit=replace(commit, message=_branch_message(commit, branch)))
        if change.is_too_large:
            yield from changes(repository, branch, mainline)


def _branch_message(merge: Commit, branch: list[Commit]) -> str:
    """The merge's own words, which are often a pull request's title, and then each commit's, oldest first."""
    messages = [_MERGE_LINE.sub("", commit.message).strip() for commit in (merge, *reversed(branch))]
    unsaid = [text for text in dict.fromkeys(messages) if not any(one.startswith(f"{text}\n") for one in messages)]
    return "\n\n".join(filter(None, unsaid)) or merge.message
