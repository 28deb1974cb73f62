import pytest
from runbook import Engine, Step, Workflow


class Crash(BaseException):
    pass


class Site:
    """Calls follow a script per key (x raises, ! crashes) and succeed once it runs out."""

    def __init__(self, path, between):
        self.path, self.between = path, between
        self.script, self.undone = {}, []
        net = Step("net", self.play, each="nets", attempts=2, compensate=self.undo, shares=lambda call: call.item)
        join = Step("join", self.join, shares=lambda call: call.data["nets"][0])
        gate = Step("gate", self.play, approval=True)
        self.flows = [
            Workflow("build", [net, gate]),
            Workflow("guest", [Step("disk", self.play, compensate=self.undo), join, gate]),
            Workflow("both", [net, join, gate]),
        ]
        self.restart()

    def restart(self):
        self.engine = Engine(self.flows, self.path)

    def play(self, call):
        outcome, self.script[call.key] = self.script.get(call.key, "")[:1], self.script.get(call.key, "")[1:]
        if outcome:
            raise Crash if outcome == "!" else RuntimeError("broke")

    def join(self, call):
        self.play(call)
        return {"nets": ["elsewhere"]}

    def undo(self, call, result):
        self.undone.append(call.key.removesuffix(":undo"))
        self.play(call)

    def do(self, command, *args):
        try:
            status = getattr(self.engine, command)(*args)
        except Crash:
            status = "crashed"
            self.restart()
        if self.between in ("compact", "drop"):
            self.engine.compact(drop_finished=self.between == "drop")
        if self.between != "nothing":
            self.restart()
        return status

    def start(self, run_id, nets="n", flow="build"):
        return self.do("start", flow, run_id, {"nets": list(nets)})


@pytest.fixture(params=["nothing", "restart", "compact", "drop"])
def site(tmp_path, request):
    return Site(tmp_path / "journal", request.param)


def test_the_last_claim_is_compensated(site):
    site.start("a", "nm")
    site.start("b", "nkn")
    assert [site.do("cancel", run_id) for run_id in "ab"] == ["cancelled"] * 2
    assert site.undone == ["a:net.1", "b:net.1", "b:net.0"]


def test_completed_claims_outlive_run_and_workflow(site):
    site.start("a", flow="guest")
    assert site.do("approve", "a") == "completed"
    del site.flows[1]
    site.restart()
    site.engine.compact(drop_finished=True)
    for _ in range(2):
        site.start("a", ["n", "elsewhere"])
        assert site.do("cancel", "a") == "cancelled"
        site.engine.compact(drop_finished=True)
    assert site.undone == ["a:net.1"] * 2


@pytest.mark.parametrize(("outcomes", "undone"), [("!", ["a:net.0"]), ("x!", ["a:net.0"]), ("xx", ["b:net.0"])])
def test_only_possible_effects_claim(site, outcomes, undone):
    site.script["a:net.0"] = outcomes
    status = site.start("a")
    site.start("b")
    site.do("cancel", "b")
    if status == "crashed":
        site.do("cancel", "a")
    assert site.undone == undone


@pytest.mark.parametrize("outcomes", ["xx", "x!"])
def test_a_claim_made_while_a_rollback_is_held_up(site, outcomes):
    site.script = {"a:net.1:undo": outcomes, "a:net.0:undo": "x"}
    site.start("a", "mn")
    status = site.do("cancel", "a")
    site.start("b")
    if status == "stuck":
        site.do("retry_rollback", "a")
    else:
        site.do("recover")
    site.do("cancel", "b")
    assert site.undone == ["a:net.1", "a:net.1", "a:net.0", "a:net.0", "b:net.0"]
    assert site.engine.unfinished() == []


def test_a_stuck_run_keeps_only_the_claims_it_has_not_passed(site):
    site.script["a:net.1:undo"] = "xx"
    site.start("a", "mkn")
    site.start("b", "mkn")
    site.start("c", "k")
    site.do("cancel", "c")
    site.start("d", "x")
    site.script["d:net.0:undo"] = "xx"
    assert site.do("cancel", "d") == "stuck"
    site.start("e", "x")
    site.do("cancel", "e")
    site.do("cancel", "b")
    assert site.do("cancel", "a") == "stuck"
    site.start("f", "mkn")
    site.do("cancel", "f")
    assert site.do("retry_rollback", "a") == "cancelled"
    assert site.undone == ["d:net.0"] * 2 + ["a:net.2", "a:net.1", "a:net.1", "f:net.2", "a:net.1", "a:net.0"]


def test_an_action_that_was_passed_over_stays_passed_over(site):
    site.script["a:net.0:undo"] = "xx"
    site.start("a", "mn")
    site.start("b")
    assert site.do("cancel", "a") == "stuck"
    site.do("cancel", "b")
    assert site.do("retry_rollback", "a") == "cancelled"
    assert site.undone == ["a:net.0", "a:net.0", "b:net.0", "a:net.0"]


def test_a_step_without_compensation_claims_until_it_is_passed(site):
    site.script["guest:disk:undo"] = "x"
    site.start("guest", flow="guest")
    site.start("a")
    site.do("cancel", "a")
    assert site.do("cancel", "guest") == "stuck"
    site.start("b", flow="both")
    site.do("cancel", "b")
    assert site.undone == ["guest:disk", "b:net.0"]
