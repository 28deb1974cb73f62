from itertools import islice

import numpy as np
import pytest

from harness.analysis.sampling import Sampling, drawn_blocks, plan_drawing, unit_of, widening_for
from tests.support.episodes import drawn_ranking


@pytest.mark.parametrize(("looks", "published"), [(2, 2.178), (5, 2.413), (10, 2.555)])
def test_the_widening_is_pococks_published_constant(looks, published):
    assert 1.96 * widening_for(tuple(range(1, looks + 1)), 0.025) == pytest.approx(published, abs=0.005)


def test_tasks_of_one_size_each_come_up_once_before_any_comes_twice():
    drawing = plan_drawing(dict.fromkeys("abcdefghij", 30), {}, trials=3, seed=1)
    assert [trial for _, trial in islice(drawn_blocks(drawing), 30)] == [1] * 10 + [2] * 10 + [3] * 10
    assert {unit_of(drawing, "a", trial) for trial in (1, 2, 3)} == {"a"}


def test_the_weights_lead_back_to_the_suites_mean():
    rng = np.random.default_rng(0)
    sizes = dict(zip(map(str, range(200)), rng.choice([8.0, 30, 120, 480], 200, p=[0.4, 0.5, 0.08, 0.02]), strict=True))
    weighted, plain = [], []
    for seed in range(100):
        drawing = plan_drawing(sizes, {}, 1, seed)
        units = {unit_of(drawing, *block): sizes[block[0]] for block in islice(drawn_blocks(drawing), 80)}
        values = np.array(list(units.values()))
        weighted.append(Sampling(drawing, 2).weights(list(units)).average(values))
        plain.append(values.mean())
    truth = np.mean(list(sizes.values()))
    assert np.mean(weighted) == pytest.approx(truth, rel=0.03) and np.mean(plain) > 2 * truth


def test_every_figure_of_a_drawn_run_is_weighted():
    """`a` fails the large tasks, which are a tenth of the suite and half of what was drawn."""
    summary = drawn_ranking().summary
    config = summary.config("a")
    assert config.solved_rate == config.first_try_rate == pytest.approx(0.9, abs=0.03)
    assert config.pass_hat_k[1] == pytest.approx(config.solved_rate)
    assert summary.by_hand_minutes == pytest.approx(18, rel=0.15)
    assert config.user_minutes == pytest.approx(sum(dict(config.minutes).values()))
    pair = summary.comparison("a", "b")
    assert pair.delta_minutes == pytest.approx(summary.config("b").user_minutes - config.user_minutes)
    assert summary.config("c").dropped_after and summary.complete
