"""From a commit's message to a request."""

import re

_BOILERPLATE = re.compile(
    r"""^[ \t]*(?:[*-][ ])?(?:
        (?:[\w-]+-by|Change-Id|Cc|Reviewed-on|PR-URL|Refs?|PiperOrigin-RevId|Differential[ ]Revision|git-svn-id):[ ].*
      | Merge[ ](?:pull[ ]request[ ]\#\d+|(?:remote-tracking[ ])?(?:branch|tag|commit)[ ]').*
      | Merged[ ]in[ ]\S+[ ]\(pull[ ]request[ ]\#\d+\)
      | See[ ]merge[ ]request[ ]\S+
      | \(cherry[ ]picked[ ]from[ ]commit[ ]\w+\)
      | This[ ]reverts[ ]commit[ ]\w+\.
      | (?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see):?(?:[ ,]+(?:[\w./-]*\#\d+|https?://\S+))+\.?
      | (?:update|add)[ ](?:the[ ])?(?:changelog|authors)(?:[ ]and[ ](?:changelog|authors))?(?:\.\w*)?
      | (?:\#[ ])?Conflicts:(?:\n\#?\t.*)+
      | -{9}
    )[ \t]*(?:\n|\Z)""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_REFERENCE = re.compile(r" \((?:(?:closes|fixes|resolves) )?#\d+\)| ?\[(?:skip ci|ci skip)\]", re.IGNORECASE)
_KINDS = {
    "bugfix": r"fix|bug|regress|crash",
    "refactor": r"refactor|renam|clean",
    "feature": r"add|support|implement|new|allow|feat",
}


def clean_message(message: str) -> str:
    """Without trailers, what git and its hosts add to a merge, and numbers of issues that a model cannot open."""
    text = _BOILERPLATE.sub("", _REFERENCE.sub("", message.replace("\r\n", "\n")))
    paragraphs = [paragraph.strip("\n") for paragraph in re.split(r"\n\s*\n", text.strip())]
    # A squashed branch repeats its title as the first of its commits.
    kept = [paragraphs[0], *(one for one in paragraphs[1:] if one.removeprefix("* ") != paragraphs[0])]
    return "\n\n".join(kept) or message.strip().partition("\n")[0]


def kind(message: str) -> str:
    subject = message.partition("\n")[0].lower()
    return next((name for name, words in _KINDS.items() if re.search(rf"\b({words})", subject)), "other")
