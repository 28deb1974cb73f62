import json
import random
from pathlib import Path

import pytest

from tests.report.page.test_controls import assert_same

THREE = """
[user]
hourly_rate_usd = 40
wait_scale = 2
max_follow_ups = 2
bad_call_seconds = 7
[configs."a.1 & <b>"]
tokens_per_second = 50
failure_rate = 0
admitted_share = 0.3
faulty_calls = 2
follow_ups = 3
recovery_rate = 0.4
follow_up_scale = 0.5
cost_usd = 0.7
[configs.priced]
tokens_per_second = 900
failure_rate = 0.4
output_price = 20
[configs.unpriced]
tokens_per_second = 200
failure_rate = 1
tool_seconds = 30
"""


@pytest.mark.parametrize("numbers", ["", THREE], ids=["the example", "follow-ups and an unknown price"])
def test_any_speeds_and_failure_rates_give_what_python_gives(cli, visit, numbers):
    Path("numbers.toml").write_text(numbers or cli("whatif", "--example").stdout)
    cli("whatif", "numbers.toml", "--out", "first")
    page, rng = visit("first/report.html"), random.Random(0)
    names = [config["name"] for config in json.loads(Path("first/summary.json").read_text())["configs"]]
    for attention in (1, 0.3):
        values = {"attention": attention}
        for name in names:
            values[f"{name}.tokens_per_second"] = rng.randint(5, 2000)
            values[f"{name}.failure_rate"] = round(rng.random(), 3)
        for key, value in values.items():
            page.fill(f'[id="user-{key}"]', str(value))
        page.reload()  # the address keeps them
        Path("offered.toml").write_text(page.text_content("#config-lines"))
        flags = [f"--set={key}={value}" for key, value in values.items()]
        shown = page.evaluate("view.summary")
        for arguments in (["numbers.toml", *flags], ["offered.toml"]):
            cli("whatif", *arguments, "--out", "second")
            summary = json.loads(Path("second/summary.json").read_text())
            assert_same(shown, summary)
            for key in ("solved_rate", "tokens_per_second"):
                assert [one[key] for one in shown["configs"]] == pytest.approx([one[key] for one in summary["configs"]])


def test_the_page_states_the_question_and_explains_no_intervals(cli, visit):
    cli("whatif", "--out", "out")
    page = visit("out/report.html")
    assert page.text_content("#question") == "Is 6 times the speed worth 20% more mistakes?"
    assert "fast runs at 390 tokens/s and fails 30 in 100" in page.text_content("#given")
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    text = page.inner_text("main").lower()
    assert not [word for word in ("interval", "whisker", "holm", "hidden tests", "means", "averaged") if word in text]
    page.fill('[id="user-fast.failure_rate"]', "0.5")
    assert page.text_content("#question") == "Is 6 times the speed worth 100% more mistakes?"
    assert page.text_content("#headline").endswith("standard")
    page.fill('[id="user-fast.failure_rate"]', "1.5")
    assert page.text_content('[id="problem-fast.failure_rate"]').startswith("Enter 1 or less")
    page.fill('[id="user-fast.failure_rate"]', "0.1")
    assert page.text_content("#question") == "Which of these takes the least of your time: standard, fast?"
    assert page.text_content("#headline").endswith("fast")
    page.click("text=Reset")
    assert page.evaluate("view === inputs")
