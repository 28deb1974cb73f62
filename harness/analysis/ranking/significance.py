"""The verdict on each pair, corrected for how many pairs there are."""

from collections.abc import Mapping
from typing import NamedTuple

from harness.analysis.ranking.pairs import Names, Pairs
from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean, holm
from harness.analysis.summary import Verdict

TIE = 1e-9


class Tested(NamedTuple):
    verdict: Verdict
    alpha: float
    """The level that Holm's method had reached when it gave the verdict."""
    family: int
    """How many pairs it was corrected over."""


def tested(pairs: Pairs, gaps: Mapping[Names, Mean]) -> dict[Names, Tested]:
    """A pair is corrected together with those that have no kind of trouble that it lacks."""
    ignored = set() if pairs.user.hourly_rate_usd else {"unpriced"}
    troubles = {names: (pairs.troubles[names[0]] | pairs.troubles[names[1]]) - ignored for names in gaps}
    found: dict[Names, Tested] = {}
    for kinds in set(troubles.values()):
        family = [names for names in gaps if troubles[names] <= kinds]
        results = _holm_corrected([gaps[names] for names in family], pairs.user.margin_minutes)
        found |= {names: result for names, result in zip(family, results, strict=True) if troubles[names] == kinds}
    return found


def would_stand(result: Tested, gap: Mean, margin: float | None) -> bool:
    """Whether another estimate of the same pair gives the same verdict, at the same level."""
    if result.verdict == "equivalent":
        return _p_equivalent(gap, margin) <= result.alpha
    return result.verdict == _direction(gap) and gap.p_different() <= result.alpha


def _holm_corrected(gaps: list[Mean], margin: float | None) -> list[Tested]:
    different = holm([gap.p_different() for gap in gaps])
    equivalent = holm([_p_equivalent(gap, margin) for gap in gaps])
    different_alpha, equivalent_alpha = (ALPHA / (fallen.count(False) + 1) for fallen in (different, equivalent))
    found = []
    for gap, is_different, is_equivalent in zip(gaps, different, equivalent, strict=True):
        if gap.tasks < MIN_TASKS or not (is_different or is_equivalent):
            found.append(Tested("unclear", different_alpha, len(gaps)))
        elif is_equivalent:
            found.append(Tested("equivalent", equivalent_alpha, len(gaps)))
        else:
            found.append(Tested(_direction(gap), different_alpha, len(gaps)))
    return found


def _p_equivalent(gap: Mean, margin: float | None) -> float:
    if gap.tasks > 1 and abs(gap.value) <= TIE and gap.error(gap.tasks) <= TIE:  # an exact tie needs no margin
        return 0
    return gap.p_equivalent(margin) if margin else 1


def _direction(gap: Mean) -> Verdict:
    return "better" if gap.value < 0 else "worse"
