import json
import random
from copy import deepcopy

import pytest
from runbook import Engine, InvalidState, ResourceBusy, Step, Workflow


class Crash(BaseException):
    pass


class Rig:
    """Calls follow a script per key (o succeeds, x raises, ! crashes) and succeed once it runs out."""

    def __init__(self, path, script=None):
        self.path = path
        self.script = {key: list(outcomes) for key, outcomes in (script or {}).items()}
        self.calls, self.given, self.undone = [], {}, {}
        self.flow = Workflow(
            "w",
            [
                Step("zone", self.do, compensate=self.undo, attempts=2),
                Step("left_out", self.do, compensate=self.undo, when=lambda data: data["last"] != "zone"),
                Step("plain", self.do),
                Step("host", self.do, compensate=self.undo, attempts=2, each="hosts", when=lambda data: data["hosts"]),
                Step("announce", self.do, compensate=self.undo, attempts=2, approval=True),
            ],
        )
        self.restart()

    def restart(self):
        self.engine = Engine([self.flow], self.path)
        return self.engine

    def play(self, call):
        key = call.key.removeprefix("r:")
        self.calls.append(key)
        call.data["hosts"].append("scribble")
        outcome = self.script[key].pop(0) if self.script.get(key) else "o"
        if outcome == "!":
            raise Crash
        if outcome == "x":
            raise RuntimeError(f"{key} broke")

    @staticmethod
    def result(key):
        return None if key == "host.0" else {"last": key, **({"hosts": []} if "." in key else {})}

    def do(self, call):
        self.given[call.key[2:]] = deepcopy((call.data, call.item))
        self.play(call)
        return self.result(call.key[2:])

    def undo(self, call, result):
        self.undone.setdefault(call.key[2:-5], []).append(deepcopy(((call.data, call.item), result)))
        if result:
            result["last"] = "scribble"
        self.play(call)

    def start(self, hosts=2):
        return self.engine.start("w", "r", {"hosts": [f"h{i}" for i in range(hosts)]}, resource="cluster")


def test_cancel_after_compaction_undoes_latest_first(tmp_path):
    rig = Rig(tmp_path / "j")
    assert rig.start(12) == "waiting"
    rig.engine.compact()
    rig.calls.clear()
    assert rig.restart().cancel("r") == "cancelled"
    units = [*(f"host.{i}" for i in reversed(range(12))), "zone"]
    assert rig.calls == [f"{unit}:undo" for unit in units]
    assert rig.undone == {unit: [(rig.given[unit], rig.result(unit))] for unit in units}
    assert rig.engine.error("r") is None


@pytest.mark.parametrize(("outcomes", "status"), [("xx", "stuck"), ("!", "rolling_back")])
def test_unfinished_rollback(tmp_path, outcomes, status):
    rig = Rig(tmp_path / "j", {"plain": "x", "zone:undo": outcomes})
    if status == "stuck":
        assert rig.start() == "stuck"
    else:
        with pytest.raises(Crash):
            rig.start()
    rig.engine.compact(drop_finished=True)
    engine = rig.restart()
    assert (engine.status("r"), engine.error("r"), engine.unfinished()) == (status, "plain broke", ["r"])
    with pytest.raises(ResourceBusy):
        engine.start("w", "other", resource="cluster")
    for command in (engine.cancel, engine.approve):
        with pytest.raises(InvalidState):
            command("r")
    engine.recover()
    if status == "stuck":
        assert engine.retry_rollback("r") == "failed"
    assert (engine.status("r"), engine.unfinished()) == ("failed", [])
    with pytest.raises(InvalidState):
        engine.retry_rollback("r")


@pytest.mark.parametrize("outcomes", ["!", "x!"])
def test_cancel_after_a_crash(tmp_path, outcomes):
    rig = Rig(tmp_path / "j", {"host.1": outcomes})
    with pytest.raises(Crash):
        rig.start()
    rig.restart().compact()
    rig.calls.clear()
    assert rig.restart().cancel("r") == "cancelled"
    assert rig.calls == ["host.1:undo", "host.0:undo", "zone:undo"]
    assert rig.undone["host.1"] == [(rig.given["host.1"], None)]


def test_journal_of_the_previous_release(tmp_path):
    state = {
        "workflow": "w",
        "input": {"hosts": ["h0"]},
        "resource": None,
        "status": "running",
        "error": None,
        "waiting_for": None,
        "approved": [],
        "results": {"plain": None, "zone": {"last": "zone"}},
        "failures": {"host.0": ["busy"]},
    }
    records = [
        {"type": "snapshot", "run": "r", "state": state},
        {"type": "attempting", "run": "r", "unit": "host.0"},
        {"type": "created", "run": "old", "workflow": "w", "input": {"hosts": []}, "resource": None},
        {"type": "attempting", "run": "old", "unit": "zone"},
        {"type": "ended", "run": "old", "status": "cancelled", "error": None},
    ]
    (tmp_path / "j").write_text("".join(json.dumps(record) + "\n" for record in records))
    rig = Rig(tmp_path / "j", {"host.0": "x"})
    rig.engine.recover()
    assert rig.calls == ["host.0", "host.0:undo", "zone:undo"]
    assert rig.undone["zone"] == [(({"hosts": ["h0"]}, None), {"last": "zone"})]
    assert (rig.engine.status("r"), rig.engine.status("old")) == ("failed", "cancelled")


def test_death_after_any_record_of_a_rollback(tmp_path):
    rig = Rig(tmp_path / "j", {"zone:undo": "xx"})
    rig.start()
    before = len(rig.path.read_bytes().splitlines())
    rig.engine.cancel("r")
    rig.engine.retry_rollback("r")
    lines = rig.path.read_bytes().splitlines(keepends=True)
    everything, left = ["host.1:undo", "host.0:undo", "zone:undo"], 3
    for cut in range(before + 1, len(lines) + 1):
        (tmp_path / "k").write_bytes(b"".join(lines[:cut]) + b'{"ty')
        again = Rig(tmp_path / "k")
        again.engine.recover()
        if again.engine.status("r") == "waiting":
            again.engine.cancel("r")
        if again.engine.status("r") == "stuck":
            again.engine.retry_rollback("r")
        assert again.engine.status("r") == "cancelled"
        assert len(again.calls) in (left, left - 1)
        left = len(again.calls)
        assert again.calls == everything[3 - left :]
    assert left == 0


UNITS = ["zone", "plain", "host.0", "host.1", "announce"]


def model(script):
    calls, effects, stuck, error = [], {}, 0, None

    def outcomes(key):
        for outcome in script.get(key, "") + "o":
            calls.append(key)
            yield outcome

    for unit in UNITS:
        left = 1 if unit == "plain" else 2
        for outcome in outcomes(unit):
            left -= outcome == "x"
            if outcome != "x":
                effects[unit] = Rig.result(unit) if outcome == "o" else None
            if outcome == "o" or not left:
                break
        if not left:
            error = f"{unit} broke"
            break
    else:
        return calls, {}, 0, None
    effects.pop("plain", None)
    for unit in reversed(effects):
        stuck += list(outcomes(f"{unit}:undo")).count("x") // 2
    return calls, effects, stuck, error


@pytest.mark.parametrize("seed", range(3))
def test_random_failures_crashes_and_compactions(tmp_path, seed):
    rng = random.Random(seed)
    for case in range(12):
        script = {unit: rng.choice(["", "", "x", "!", "x!", "!xx", "x!x", "xx"]) for unit in UNITS}
        script["plain"] = rng.choice(["", "", "", "!", "!x"])
        script |= {f"{unit}:undo": "".join(rng.choices("xx!", k=rng.randint(0, 4))) for unit in UNITS}
        rig, stuck, status = Rig(tmp_path / str(case), script), 0, None
        for _ in range(60):
            try:
                if status is None:
                    rig.start()
                elif status == "waiting":
                    rig.engine.approve("r")
                elif status == "stuck":
                    stuck += 1
                    rig.engine.recover()
                    assert rig.engine.status("r") == "stuck"
                    rig.engine.retry_rollback("r")
                else:
                    rig.engine.recover()
            except Crash:
                rig.restart()
            if rng.random() < 0.4:
                rig.engine.compact()
            status = rig.engine.status("r")
            if status in ("completed", "failed"):
                break
        calls, effects, times_stuck, error = model(script)
        assert (rig.calls, stuck, rig.engine.error("r")) == (calls, times_stuck, error)
        assert status == ("failed" if error else "completed")
        for unit, seen in rig.undone.items():
            assert seen == [(rig.given[unit], effects[unit])] * len(seen)
