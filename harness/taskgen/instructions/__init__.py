"""What a mined task asks for: the commit's message or a writer's issue, whether that is fair, and how long it takes."""

from harness.taskgen.instructions.diff import Diff, read_diff
from harness.taskgen.instructions.fairness import Review, review
from harness.taskgen.instructions.files import save_message
from harness.taskgen.instructions.messages import clean_message, kind
from harness.taskgen.instructions.minutes import hand_minutes

__all__ = ["Diff", "Review", "clean_message", "hand_minutes", "kind", "read_diff", "review", "save_message"]
