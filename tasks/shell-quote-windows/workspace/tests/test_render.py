from steprunner import Step, render


def test_windows_path_with_a_space():
    assert render(Step([r"C:\Program Files\a.exe", "/q"]), "windows") == r'"C:\Program Files\a.exe" /q'


def test_posix_apostrophe():
    assert render(Step(["echo", "it's"]), "posix") == r"echo 'it'\''s'"
