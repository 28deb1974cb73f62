from datetime import date

from jot.cli import main


def test_add_and_list(tmp_path, capsys):
    base = ["--file", str(tmp_path / "jot.json")]
    main([*base, "add", "Order toner"])
    main([*base, "add", "Renew the certificate", "--due", "2024-05-17", "--priority", "1"])
    capsys.readouterr()
    main([*base, "list"], today=date(2024, 5, 17))
    assert capsys.readouterr().out == "2 [ ] Renew the certificate (due today)\n1 [ ] Order toner\n"


def test_unknown_item(tmp_path, capsys):
    assert main(["--file", str(tmp_path / "jot.json"), "done", "7"]) == 2
    assert capsys.readouterr().err == "jot: no item 7\n"
