import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from harness.config import RunSettings
from harness.tools import Toolbox, leaked_calls, load_tools
from tests.support.files import write_files


@pytest.fixture
def call(workspace, any_sandbox):
    write_files(workspace.root, {"a.py": "x = 1\ny = 1\n", "pkg/dos.txt": "one\r\ntwo\r\n", "latin": b"caf\xe9 = 1\n"})
    toolbox = Toolbox(load_tools(), workspace, any_sandbox, RunSettings(max_tool_output_chars=1000), strict=False)
    return lambda name, raw=None, **arguments: toolbox.call(name, json.dumps(arguments) if raw is None else raw, 60)


def test_the_seven_tools_are_valid_schemas_that_allow_nothing_else():
    assert len(load_tools()) == 7
    for name, tool in load_tools().items():
        Draft202012Validator.check_schema(tool.parameters)
        assert (tool.name, tool.parameters["additionalProperties"]) == (name, False)


@pytest.mark.parametrize(
    ("name", "arguments", "fault", "told"),
    [
        ("cat", "{}", "unknown_tool", "list_files, read_file"),
        ("read_file", '{"path": "a.py",}', "bad_json", 'You sent: {"path": "a.py",}'),
        ("read_file", '["a.py"]', "schema", "must be of type object, not array"),
        ("read_file", json.dumps('{"path": "a.py"}'), "schema", "JSON wrapped in a string"),
        (
            "read_file",
            '{"path": "a.py", "start_line": true}',
            "schema",
            "`start_line` must be of type integer, not boolean",
        ),
        ("read_file", '{"path": "a.py", "start_line": null}', "schema", "not null"),
        ("read_file", '{"path": "a.py", "start_line": 0}', "schema", "minimum"),
        ("read_file", '{"file": "a.py"}', "schema", "missing the required `path` (string); no such parameter: `file`"),
        ("finish", '{"status": "ok", "summary": ""}', "schema", "one of done, gave_up"),
        ("read_file", '{"path": "b.py"}', "bad_path", "does not exist"),
        ("read_file", '{"path": "pkg"}', "bad_path", "not a regular file"),
        ("write_file", '{"path": "a.py/b", "content": ""}', "bad_path", "cannot be used"),
        ("search", '{"pattern": "x", "path": "nowhere"}', "bad_path", "does not exist"),
        ("edit_file", '{"path": "pkg/dos.txt", "old_text": "one\\ntwo", "new_text": ""}', "edit_miss", "CRLF"),
        ("edit_file", '{"path": "a.py", "old_text": "x\\t= 1", "new_text": ""}', "edit_miss", "other whitespace"),
    ],
)
def test_a_fault_comes_with_a_useful_error(call, name, arguments, fault, told):
    result = call(name, arguments)
    assert result.fault == fault
    assert told in result.text


def test_the_file_tools_do_their_jobs(call, workspace):
    assert call("list_files").text == "a.py\nlatin\npkg/dos.txt"
    assert call("list_files", path="pkg").text == "pkg/dos.txt"
    assert call("read_file", path="a.py", start_line=2).text == "y = 1\n"
    assert call("search", pattern="^t.o$").text == "pkg/dos.txt:2:two"
    assert call("write_file", path="new/b.txt", content="é\n").fault is None
    assert (workspace.root / "new/b.txt").read_bytes() == "é\n".encode()


def test_an_edit_keeps_every_other_byte(call, workspace):
    call("edit_file", path="pkg/dos.txt", old_text="two", new_text="2")
    call("edit_file", path="latin", old_text="1", new_text="2")
    assert (workspace.root / "pkg/dos.txt").read_bytes() == b"one\r\n2\r\n"
    assert (workspace.root / "latin").read_bytes() == b"caf\xe9 = 2\n"


def test_a_long_file_is_read_in_parts_with_no_gap(call):
    text = "".join(f"line {number}\n" for number in range(1, 401))
    call("write_file", path="long", content=text)
    read, start = "", 1
    while start:
        part, _, note = call("read_file", path="long", start_line=start).text.partition("[Lines")
        read, start = read + part, note and int(note.split("=")[1].rstrip(".]"))
    assert read == text


def test_the_path_that_a_command_prints_works_in_the_file_tools(call):
    root = call("run_command", command="pwd").text.split("\n")[1]
    assert call("read_file", path=f"{root}/a.py").text == "x = 1\ny = 1\n"


def test_no_path_or_link_leads_outside(call, workspace, tmp_path):
    (tmp_path / "secret").write_text("classified")
    (workspace.root / "door").symlink_to(tmp_path)
    (workspace.root / "dangling").symlink_to(tmp_path / "made")
    (workspace.root / "loop").symlink_to("loop")
    for path in (
        "door/secret",
        str(tmp_path / "secret"),
        "../" * 9 + str(tmp_path / "secret"),
        "dangling",
        "loop/../door/secret",
    ):
        assert call("read_file", path=path).fault == "bad_path"
        assert call("write_file", path=path, content="x").fault == "bad_path"
    assert call("search", pattern="classified").text == "No matches."
    assert (tmp_path / "secret").read_text() == "classified"
    assert not (tmp_path / "made").exists()


def test_a_call_is_a_repeat_only_if_nothing_changed(call):
    assert [call("run_command", command="cat a.py").fault for _ in range(2)] == [None, "repeat"]
    call("run_command", command="echo z >> a.py")
    assert call("run_command", command="cat a.py").fault is None
    assert [call("write_file", path="a.py", content="same").fault for _ in range(2)] == [None, "repeat"]
    assert [call("run_command", command="echo $RANDOM$RANDOM$RANDOM").fault for _ in range(2)] == [None, None]


def test_reading_a_file_again_after_other_work_is_no_repeat_and_no_loop(call):
    for number in range(6):
        result = call("read_file", path="a.py")
        assert (result.text, result.fault, result.ends) == ("x = 1\ny = 1\n", None, None)
        call("read_file", path="latin", end_line=number + 1)


def test_the_same_call_is_no_repeat_while_it_changes_files(call):
    results = [call("run_command", command="echo z >> a.py") for _ in range(6)]
    results += [call("edit_file", path="a.py", old_text="x =", new_text="x = -") for _ in range(6)]
    assert {(result.fault, result.ends) for result in results} == {(None, None)}


def test_a_command_that_writes_the_same_bytes_again_is_a_loop(call):
    assert [call("run_command", command="echo z > a.py").ends for _ in range(6)][-1] == "loop"


def test_reading_and_writing_a_file_lists_no_folder(call, monkeypatch):
    monkeypatch.setattr("os.scandir", lambda folder: pytest.fail(f"{folder} was listed"))
    for _ in range(2):
        assert call("write_file", path="b.py", content="one").fault is None
        assert call("edit_file", path="b.py", old_text="one", new_text="two").fault is None
        assert call("read_file", path="b.py").text == "two"
    monkeypatch.undo()


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), lambda inner: st.lists(inner, max_size=2)
)
keys = st.sampled_from(["path", "pattern", "content", "old_text", "new_text", "start_line", "end_line", "status"])


@given(
    st.sampled_from(sorted(set(load_tools()) - {"run_command"})),
    st.text() | st.dictionaries(keys, values | st.just("a.py"), max_size=3).map(json.dumps),
)
def test_any_arguments_give_a_result_that_can_be_sent(call, name, arguments):
    assert 0 <= len(call(name, arguments).text.encode()) < 5000


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            '<tools>\n{"name": "read_file", "arguments": {}}\n{"name": "finish", "arguments": {}}\n</tools>',
            ["read_file", "finish"],
        ),
        ("<function=run_command><parameter=command>ls</parameter></function>", ["run_command"]),
        ('"path": "a.py"}}\n</tool_call>', [""]),
        ('Next:\n```json\n{"name": "search", "parameters": {"pattern": "x"}}\n```', ["search"]),
        ('{"command": "ls"}', ["run_command"]),
        ('finish(status="done", summary="ok")', ["finish"]),
        ("<|channel|>commentary to=functions.search <|message|>{}", ["search"]),
        ("I used edit_file, then called finish.", []),
        ("The parser now skips `<tool_call>` tags.", []),
        ('Call it like this:\n```python\nsearch("needle")\n```', []),
        ('The config is {"name": "demo", "parameters": {}} now.', []),
    ],
)
def test_a_call_in_text_is_told_from_talk_about_calls(text, names):
    assert leaked_calls(text, load_tools()) == names


@pytest.mark.parametrize(
    "text",
    [
        '<|DSML|tool_calls><|DSML|invoke name="read_file"><|DSML|parameter name="path" string="true">a.py',
        '<|DSML| calls>\n<|DSML| invoke name="read_file">',
        "<|tool\u2581calls\u2581begin|><|tool\u2581call\u2581begin|>read_file<|tool\u2581sep|>{}",
    ],
)
@pytest.mark.parametrize("bar", ["|", "\uff5c"])
def test_deepseeks_markup_is_a_leaked_call(text, bar):
    assert leaked_calls(text.replace("|", bar), load_tools()) == ["read_file"]


@pytest.mark.parametrize(
    "text",
    [
        "<seed:tool_call>read_file",
        '<atem:invoke name="read_file">',
        "<ifm|tool_call>read_file",
        "<longcat_tool_call>read_file",
        "<tool_call:opensource>read_file",
        "read<arg_key>path</arg_key><arg_value>read_file</arg_value>",
        '<function name="read_file"><param name="path">',
        "<start_function_call>call:read_file{path:<escape>a.py<escape>}<end_function_call>",
        '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "read_file", "parameters": {}}]',
        '<|tools_prefix|>[{"read_file": {"path": "a.py"}}]<|tools_suffix|>',
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0",
        "<|plamo:begin_tool_name:plamo|>read_file",
        '<|open|>tools<|sep|><|open|>call tool="read_file"',
        '<TOOLCALL>[read_file(path="a.py")]</TOOLCALL>',
        '<|python_start|>[read_file(path="a.py")]',
        "<|start|>assistant to=read_file<|message|>",
        'read_file[ARGS]{"path": "a.py"}',
        '>>>read_file\n{"path": "a.py"}',
        "call:read_file{path:a.py}",
    ],
)
def test_each_family_of_markup_is_a_leaked_call(text):
    assert leaked_calls(text, load_tools()) == ["read_file"]
