import pytest

from harness.cli.writer import open_writer, write_instructions
from harness.errors import BreakevenError, UsageError
from harness.suite import load_task
from harness.taskgen.instructions import Review, save_message
from tests.support import wire
from tests.support.files import PERFECT, write_config, write_files
from tests.support.repositories import TEST, commit, write_source_task
from tests.support.server import refuses

MESSAGE = "Fix add"
FAIR = "Adding one and one gives zero, and it should give two."
LEAKY = "Adding one and one gives zero: it needs `sum([a, b])`."
KEY = "sk-test-0123456789"


def says(text, **options):
    return wire.turn(text=text, **options)


@pytest.fixture
def mined(tmp_path):
    """Two tasks as mining leaves them."""
    first = write_source_task(tmp_path / "out/a")
    files = {"calc.py": "def add(a, b):\n    return sum([a, b])\n", "tests/test_more.py": TEST}
    note = f"# Mined from commit {commit(tmp_path / 'out/a-repo', files)}.\n"
    (first / "task.toml").write_text(note + (first / "task.toml").read_text())
    write_files(tmp_path / "out/b", {path.name: path.read_text() for path in first.iterdir()})
    for name in "ab":
        save_message(tmp_path / "out" / name, MESSAGE, Review("the message has only 2 words", ""))
    return first, tmp_path / "out/b"


@pytest.fixture
def write(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("WRITER_KEY", KEY)

    def run(server=None, **run):
        real = {"api": "openai-chat", "model": "real-1", "api_key_env": "WRITER_KEY", "max_retries": 0}
        endpoint = real | {"base_url": server.url, "prices": {"input": 100, "output": 500}} if server else PERFECT
        other = {"api": "anthropic", "model": "its-key-is-not-set"}
        write_config(tmp_path, {"other": other, "pen": endpoint}, **run)
        write_instructions(open_writer("pen", None), tmp_path, tmp_path / "out")
        return capsys.readouterr().out

    return run


def state(folder):
    task = load_task(folder)
    return task.instruction, task.settings.tags


def test_the_issue_replaces_the_message_is_marked_and_is_paid_for_once(mined, write, serve):
    with (mined[0] / "task.toml").open("a") as settings:
        settings.write("hand_minutes = 7  # timed\n")
    server = serve(says(FAIR))
    assert "pen wrote 2 instructions: 2 requests, 240 tokens, $0.040." in write(server)
    assert state(mined[0]) == state(mined[1]) == (FAIR, ["model-written"])
    settings = (mined[0] / "task.toml").read_text()
    assert "instruction.md is by real-1." in settings and "= 7  # timed" in settings and "Thin" not in settings
    asked = server.requests[0]["messages"][-1]["content"]
    assert MESSAGE in asked and "+    return sum([a, b])" in asked and "+def test_adds" in asked
    assert "wrote 0 instructions" in write(server) and len(server.requests) == 2


def test_a_leaking_draft_is_sent_back_once_and_then_tagged(mined, write, serve):
    server = serve(says(LEAKY), says(FAIR), says(LEAKY))
    assert "tagged `leaky`: 1" in write(server)
    assert [state(task) for task in mined] == [(FAIR, ["model-written"]), (LEAKY, ["model-written", "leaky"])]
    assert (
        len(server.requests) == 4 and "gives the fix away: it quotes" in server.requests[1]["messages"][-1]["content"]
    )


@pytest.mark.parametrize("budget", [{"budget_usd": 0.02}, {"budget_tokens": 100}])
def test_no_request_is_sent_past_the_budget_not_even_a_second_draft(mined, write, serve, capsys, budget):
    server = serve(says(LEAKY))
    with pytest.raises(BreakevenError, match=r"Stopped at the budget.*\n.*1 task\. Run the same command again"):
        write(server, **budget)
    assert len(server.requests) == 1 and "1 request, 120 tokens, $0.020" in capsys.readouterr().out
    assert [state(task) for task in mined] == [(LEAKY, ["model-written", "leaky"]), (MESSAGE, ["thin"])]


def test_a_config_with_no_budget_gets_one_and_an_unknown_price_is_not_called_free(mined, write, serve, capsys):
    server = serve([wire.chunk("stop", content=FAIR), wire.usage(prompt=1_000_000), wire.DONE])
    write_config(mined[0].parent.parent, {"pen": {"api": "openai-chat", "model": "m", "base_url": server.url}})
    with pytest.raises(BreakevenError, match="of 1,000,000 tokens is spent"):
        write_instructions(open_writer("pen", None), mined[0], mined[0].parent)
    assert "1,000,020 tokens, an unknown cost" in capsys.readouterr().out


@pytest.mark.parametrize("failure", [refuses(500), says("Adding one and", cut=True), says(" ")])
def test_a_failure_loses_no_task_and_the_next_command_writes_what_is_missing(mined, write, serve, failure):
    server = serve(failure, says(FAIR))
    with pytest.raises(BreakevenError, match="1 task"):
        write(server)
    assert [state(task)[0] for task in mined] == [MESSAGE, FAIR]
    write(server)
    assert state(mined[0])[0] == FAIR and len(server.requests) == 3


def test_a_refused_key_stops_at_once_and_an_echoed_key_reaches_no_file(mined, write, serve, capsys):
    refusing = serve(refuses(401, f"{KEY} is wrong"))
    with pytest.raises(BreakevenError, match="keeps failing"):
        write(refusing)
    assert len(refusing.requests) == 1
    assert KEY not in write(serve(says(f"{FAIR} {KEY}")))
    assert state(mined[0])[0] == f"{FAIR} [redacted]"
    assert not any(KEY in path.read_text() for task in mined for path in task.iterdir())


def test_an_edit_is_never_overwritten_even_one_made_during_the_request(mined, write, serve):
    def edit_then_answer(body):
        (mined[1] / "instruction.md").write_text("Also mine")
        return says(FAIR)

    (mined[0] / "instruction.md").write_text("Mine")
    server = serve(edit_then_answer)
    with pytest.raises(BreakevenError):
        write(server)
    assert [state(task)[0] for task in mined] == ["Mine", "Also mine"] and len(server.requests) == 1


def test_a_task_that_has_lost_its_commit_is_named_and_holds_up_no_other(mined, write, serve, capsys):
    settings = mined[0] / "task.toml"
    settings.write_text(settings.read_text().replace("# Mined from", "#"))
    with pytest.raises(BreakevenError, match="1 task"):
        write(serve(says(FAIR)))
    assert "no issue a: task.toml no longer says" in capsys.readouterr().out and state(mined[1])[0] == FAIR


def test_the_mock_writes_with_no_key_under_no_real_name_and_a_real_writer_replaces_it(mined, write, serve, quick_mock):
    assert "pen (simulated) wrote 2 instructions" in write()
    text, tags = state(mined[0])
    assert MESSAGE in text and "simulated model" in text and tags == ["model-written", "simulated"]
    assert "is by a simulated model" in (mined[0] / "task.toml").read_text()
    assert "wrote 0 instructions" in write()
    (mined[1] / "instruction.md").write_text("Mine")
    write(serve(says(FAIR)))
    assert state(mined[0]) == (FAIR, ["model-written"]) and state(mined[1])[0] == "Mine"


def test_a_wrong_name_a_route_a_missing_key_and_an_unknown_price_show_before_any_mining(tmp_path):
    local = {"api": "openai-chat", "model": "m", "base_url": "http://127.0.0.1:1/v1"}
    route = {"route": {"by": "label", "fast": "pen", "full": "keyed"}}
    path = write_config(
        tmp_path, {"pen": local, "keyed": local | {"api_key_env": "NO_KEY"}, "both": route}, budget_usd=1
    )
    for name, said in {
        "pem": "Did you mean `pen`",
        "both": "model of its own",
        "keyed": "NO_KEY",
        "pen": "price",
    }.items():
        with pytest.raises(UsageError, match=said):
            open_writer(name, path)
    with pytest.raises(UsageError, match="only for --writer"):
        open_writer(None, path)
