from tillconf import get_option, set_option


def test_an_option_can_be_read_back(tmp_path):
    path = tmp_path / "till.ini"
    set_option(path, "Printer", "Port", "COM2")
    assert get_option(path, "printer", "port") == "COM2"
