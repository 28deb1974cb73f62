from colpick.cli import main


def test_columns(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text("a,b\n1,2\n")
    assert main(["--header", "-c", "2", str(path)]) == 0
    assert capsys.readouterr().out == "b\n2\n"
