"""report.html."""

from collections.abc import Sequence

from harness.analysis import Judgement
from harness.report import decision, tables
from harness.report.grid import grid_data, listed_episodes
from harness.report.inputs import page_inputs
from harness.report.pages import data_element, render_page
from harness.report.provenance import provenance
from harness.report.sections import sections
from harness.report.stories import pack
from harness.store import Run

MAX_BYTES = 9_800_000


def render_html(judgement: Judgement, runs: Sequence[Run], transcripts: bool) -> str:
    summary, evidence = judgement.summary, judgement.evidence
    episodes = listed_episodes(evidence) if evidence and runs and len(evidence.table) else None
    page = render_page(
        "report.html",
        summary.simulated,
        summary=summary,
        sections=sections(summary),
        endpoints=tables.endpoints(summary).without_unknown_columns(),
        reliability=decision.reliability(summary).without_unknown_columns(),
        provenance=provenance(summary, evidence) if evidence else [],
        inputs=page_inputs(judgement),
        grid=grid_data(episodes, evidence) if evidence and episodes is not None else None,
    )
    if episodes is None:
        return page
    # The stories get whatever room the rest leaves.
    keys = list(zip(episodes.config, episodes.task, episodes.trial, strict=True))
    stories = pack(keys, runs, transcripts, MAX_BYTES - len(page.encode()))
    return page.replace("<!-- stories -->", data_element("stories", stories), 1)
