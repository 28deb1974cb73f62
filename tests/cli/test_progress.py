import time

from harness.cli import progress


def test_without_a_terminal_a_line_comes_even_while_nothing_ends(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LINE_SECONDS", 0.01)
    display, printed = progress.Display(), ""
    display.stage("Running episodes", 2)
    display.advance()
    for _ in range(1000):
        if (printed := printed + capsys.readouterr().err).count("Running episodes: 1 of 2") >= 2:
            break
        time.sleep(0.01)
    display.end()
    assert printed.count("Running episodes: 1 of 2") >= 2
