"""report.html."""

from collections.abc import Sequence
from functools import partial

from harness.analysis import Ranking
from harness.report.page.data import page_formulas, page_inputs
from harness.report.page.episode_grid import grid_data, listed_episodes
from harness.report.page.render import data_element, render_page
from harness.report.page.transcripts import pack
from harness.report.page.whatif import scenario_data, with_scenario
from harness.report.tables import decision, follow_ups, results
from harness.report.tables.provenance import provenance
from harness.report.tables.sections import shown
from harness.store import Run

MAX_BYTES = 9_800_000


def render_html(ranking: Ranking, runs: Sequence[Run], transcripts: bool) -> str:
    summary, episodes = ranking.summary, ranking.episodes
    listed = listed_episodes(episodes.as_recorded) if episodes and runs and len(episodes.rows) else None
    inputs = page_inputs(ranking, transcripts)
    inputs = with_scenario(inputs, ranking.scenario) if ranking.scenario else inputs
    render = partial(
        render_page,
        "report.html",
        summary.simulated,
        summary=summary,
        scenario=ranking.scenario and scenario_data(ranking.scenario),
        about_run=ranking.about_run,
        about_assumptions=ranking.about_assumptions,
        has_costs=bool(ranking.minutes and ranking.minutes.has_costs),
        live_tables=shown([results.ranking(summary), results.comparisons(summary)]) if summary.tasks else [],
        unranked=results.unranked(summary).without_unknown_columns(),
        advice_tables=shown([decision.break_evens(summary), decision.sensitivity(summary), decision.monthly(summary)]),
        routing=decision.routing(summary).without_unknown_columns(),
        mistakes=follow_ups.mistakes(summary).without_unknown_columns(),
        attempts=follow_ups.attempts(summary),
        most_follow_ups=ranking.minutes.outcomes.most_follow_ups if ranking.minutes else 0,
        is_cut=bool(episodes and episodes.uncut),
        formulas=page_formulas(),
        waits=results.waits(summary).without_unknown_columns(),
        endpoints=results.endpoints(summary).without_unknown_columns(),
        reliability=decision.reliability(summary).without_unknown_columns(),
        provenance=provenance(summary, episodes) if episodes else [],
        grid=grid_data(listed, episodes) if episodes and listed is not None else None,
    )
    page = render(inputs=inputs)
    if inputs["model"] and len(page.encode()) > MAX_BYTES:
        page = render(inputs={**inputs, "model": None})
    if listed is None:
        return page
    # The timelines and transcripts get whatever room the rest leaves.
    keys = list(zip(listed.config, listed.task, listed.trial, strict=True))
    packed = pack(keys, runs, transcripts, MAX_BYTES - len(page.encode()))
    return page.replace("<!-- transcripts -->", data_element("transcripts", packed), 1)
