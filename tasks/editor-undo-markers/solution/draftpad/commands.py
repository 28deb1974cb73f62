"""Menu commands. Each is one step, which includes any change it makes to the selections."""

from .lines import next_line_start, selected_lines


def indent(doc, unit="    "):
    with doc.group():
        for start in selected_lines(doc):
            doc.insert(start, unit)


def delete_lines(doc):
    with doc.group():
        for start in selected_lines(doc):
            doc.delete(start, next_line_start(doc.text, start))


def insert_snippet(doc, snippet):
    """Put the snippet in place of the first selection, with the caret where its "$0" was."""
    before, _, after = snippet.partition("$0")
    target = doc.selections[0]
    caret = target.start + len(before)
    with doc.group():
        doc.replace(target.start, target.end, before + after)
        doc.select((caret, caret))
