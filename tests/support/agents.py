"""Outside agents for tests."""

from tests.support.files import ROOT

EXAMPLE = f"python3 {ROOT}/examples/agent/agent.py {{base_url}} {{model}} {{instruction_file}}"
BASH_FIX = ("bash", {"command": "sed -i 's/a - b/a + b/' calc.py"})

_PRELUDE = """
import json, os, sys, time, urllib.error, urllib.request
def post(body, path="/chat/completions", headers={}):
    data = body if isinstance(body, bytes) else json.dumps({"model": "m", "stream": True, **body}).encode()
    try:
        answer = urllib.request.urlopen(urllib.request.Request(sys.argv[1] + path, data, headers))
    except urllib.error.HTTPError as error:
        answer = error
    return answer.status, answer.read(), dict(answer.headers)
def tell(value):
    open("told", "a").write(repr(value) + "\\n")
USER = [{"role": "user", "content": "Hello"}]
"""


def scripted(source):
    """An agent that runs this Python. `post` makes a request, and what it will `tell` ends up in the episode's diff."""
    return {"command": "python3 ~/script.py {base_url}", "files": {"script.py": _PRELUDE + source}}


def told(played):
    lines = played.transcript.diff.partition("+++ b/told\n")[2].splitlines()[1:]
    return [eval(line[1:]) for line in lines]
