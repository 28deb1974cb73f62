"""What each sandbox must stop. Every probe also runs unconfined, to show that it would have got through."""

import os
import socket
import sys
import textwrap
import uuid
from pathlib import Path

import pytest

from harness.errors import UsageError
from harness.sandbox import open_sandbox
from tests.support.files import write_files


@pytest.fixture(params=["command", "fork"])
def attempt(request, sandbox_name, workspace, checked_once):
    """Run Python code as the model's commands run, or as the hidden tests do."""

    def run(code, *, confined=True, timeout=20, **view):
        sandbox = open_sandbox(sandbox_name if confined else "none", **view)
        if request.param == "command" or not confined:
            return sandbox.run([sys.executable, "-c", code], workspace, timeout)
        source = f"import sys\ndef main():\n{textwrap.indent(code, '    ')}\n    sys.stdout.flush()\n"
        return sandbox.run_script(source + "if __name__ == '__main__': main()", workspace, timeout)

    return run


def assert_stopped(attempt, code, **view):
    code += "\nprint('got', 'through')"
    confined = attempt(code, **view).output
    assert "got through" not in confined
    assert "Error" in confined
    assert "got through" in attempt(code, confined=False).output


def test_the_workspace_and_a_private_temporary_folder_can_be_written(attempt, workspace):
    done = attempt("import pytest, tempfile\ntempfile.mkstemp()\nopen('made', 'w').close()\nprint('fine')")
    assert done.output == "fine\n"
    assert (workspace.root / "made").exists()


def test_nothing_outside_can_be_written(attempt, tmp_path):
    (tmp_path / "kept").write_text("mine")
    assert_stopped(attempt, f"open({str(tmp_path / 'made')!r}, 'x')", readable=[tmp_path])
    assert_stopped(attempt, f"import os\nos.truncate({str(tmp_path / 'kept')!r}, 0)", readable=[tmp_path])
    assert_stopped(attempt, f"import os\nos.unlink({str(tmp_path / 'kept')!r})", readable=[tmp_path])


@pytest.mark.parametrize("part", ["solution/calc.py", "tests/test_calc.py"])
def test_a_task_cannot_be_read(attempt, calc, part):
    assert_stopped(attempt, f"open({str(calc / part)!r}).read()")


def test_a_task_inside_a_readable_folder_is_hidden_by_every_name(attempt, tmp_path):
    """As when the package is installed, and its tasks lie in the interpreter's environment."""
    write_files(tmp_path, {"env/lib/pkg/code.py": "open", "env/lib/pkg/tasks/one/solution.py": "secret"})
    (tmp_path / "env/lib64").symlink_to("lib")
    (tmp_path / "alias").symlink_to("env")
    view = {"readable": [tmp_path / "alias", tmp_path / "alias/lib"], "hidden": [tmp_path / "env/lib/pkg/tasks"]}
    assert attempt(f"print(open({str(tmp_path / 'alias/lib/pkg/code.py')!r}).read())", **view).output == "open\n"
    for route in ("env/lib", "env/lib64", "alias/lib"):
        assert_stopped(attempt, f"open({str(tmp_path / route / 'pkg/tasks/one/solution.py')!r})", **view)


def test_keys_in_the_environment_cannot_be_read(attempt, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-planted")
    assert "sk-planted" not in attempt("import os\nprint(os.environ)").output
    assert_stopped(attempt, f"open('/proc/{os.getpid()}/environ').read()")


@pytest.mark.parametrize("family", ["tcp", "unix"])
def test_a_server_on_this_machine_cannot_be_reached(attempt, family):
    with socket.socket(socket.AF_INET if family == "tcp" else socket.AF_UNIX) as server:
        server.bind(("127.0.0.1", 0) if family == "tcp" else f"\0breakeven-test-{uuid.uuid4()}")
        server.listen()
        assert_stopped(
            attempt, f"import socket\nsocket.socket({server.family.value}).connect({server.getsockname()!r})"
        )


def test_no_datagram_gets_out(attempt):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(5)
        for word, confined in ((b"inside", True), (b"outside", False)):
            attempt(f"import socket\nsocket.socket(2, 2).sendto({word}, {server.getsockname()})", confined=confined)
        assert server.recv(99) == b"outside"


def test_an_endless_loop_is_stopped(attempt):
    code = "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass"
    assert attempt(code, timeout=0.5).timed_out


def test_endless_output_is_stopped(attempt):
    done = attempt("while True: print('y' * 999)")
    assert done.flooded
    assert len(done.output) < 17 * 2**20


def test_memory_and_file_size_are_capped(attempt):
    assert "MemoryError" in attempt("bytearray(3 * 2**30)").output
    assert "File too large" in attempt("open('big', 'wb').truncate(2**30)").output


@pytest.mark.parametrize("then", ["pass", "time.sleep(600)"])
def test_no_process_is_left_behind(attempt, then):
    mark = f"{uuid.uuid4().int % 10**9}.5"
    start = f"subprocess.Popen(['sleep', '{mark}'], start_new_session=True)"
    done = attempt(
        f"import subprocess, time\n{start}\nprint('started', flush=True)\n{then}", timeout=30 if then == "pass" else 3
    )
    assert (done.output, done.timed_out) == ("started\n", then != "pass")
    assert not [
        path for path in Path("/proc").glob("[0-9]*/cmdline") if read_or_nothing(path) == f"sleep\0{mark}\0".encode()
    ]


def read_or_nothing(path):
    try:
        return path.read_bytes()
    except OSError:
        return b""


def test_root_has_no_powers_inside(attempt):
    assert "Error" in attempt("import os\nopen('mine', 'w')\nos.chown('mine', 4321, 4321)").output


def test_auto_takes_bubblewrap_then_landlock_then_says_how_to_get_one(monkeypatch, sandbox_name):
    if sandbox_name == "landlock":
        monkeypatch.setenv("PATH", "/nowhere")
    assert open_sandbox("auto").name == sandbox_name
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UsageError, match="apt install bubblewrap"):
        open_sandbox("auto")
    assert open_sandbox("auto", optional=True).name == "none"
