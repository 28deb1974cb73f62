from runbook import Engine, Step, Workflow


def test_approval_survives_compaction_and_restart(tmp_path):
    seen = []
    flow = Workflow("w", [Step("a", lambda call: {"n": 1}), Step("b", lambda call: seen.append(call.data), approval=True)])
    engine = Engine([flow], tmp_path / "journal")
    assert engine.start("w", "r") == "waiting"
    engine.compact()
    assert Engine([flow], tmp_path / "journal").approve("r") == "completed"
    assert seen == [{"n": 1}]
