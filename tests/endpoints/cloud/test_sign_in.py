"""Each cloud's own library signs in, against files, programs and servers that the test sets up."""

import asyncio
import hashlib
import hmac
import json
import os
import re
import sys
import threading
import time
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from harness.config import EndpointConfig
from harness.config.variables import Variables
from harness.endpoints import Endpoint, LoopMonitor
from harness.errors import UsageError
from tests.support.clouds import AWS_KEYS, AZURE, BEDROCK, KEY, VERTEX, frames
from tests.support.files import write_config
from tests.support.server import refuses
from tests.support.wire import FINISH, FIX, turn

HELLO = turn(text="Hello.", api="anthropic")


@pytest.fixture
def aws_keys(monkeypatch):
    for name, value in AWS_KEYS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def google(serve, monkeypatch, tmp_path):
    """A service account, whose tokens come from a server that gives these answers."""

    def sign_in(*answers):
        server, key = serve(*answers), rsa.generate_private_key(65537, 1024)
        pem = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        account = {"type": "service_account", "project_id": "p", "client_email": "a@p.test", "token_uri": server.url}
        (tmp_path / "account.json").write_text(json.dumps({**account, "private_key": pem.decode()}))
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "account.json"))
        return server

    return sign_in


def token(name, seconds=3600):
    return [json.dumps({"access_token": name, "expires_in": seconds}).encode()]


def signature_of(path, headers, body):
    """Signature Version 4, worked out from what arrived."""
    scope, names = re.search(r"Credential=AKIDEXAMPLE/(\S+), SignedHeaders=(\S+),", headers["authorization"]).groups()
    assert scope.endswith("/us-east-1/bedrock/aws4_request")
    assert {"host", "x-amz-security-token"} <= set(names.split(";"))
    lines = [f"{name}:{headers[name]}" for name in names.split(";")]
    request = "\n".join(["POST", quote(path), "", *lines, "", names, hashlib.sha256(body).hexdigest()])
    text = "\n".join(["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hashlib.sha256(request.encode()).hexdigest()])
    key = f"AWS4{AWS_KEYS['AWS_SECRET_ACCESS_KEY']}".encode()
    for part in (*scope.split("/"), text):
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


@pytest.mark.parametrize("api", ["anthropic", "openai-chat"])
def test_the_bytes_that_reach_bedrock_are_those_that_were_signed(talk, aws_keys, api):
    answer = frames(HELLO) if api == "anthropic" else turn(text="Hello.")
    model = "arn:aws:bedrock:us-east-1:1:inference-profile/us.a.b-v1:0"
    server = talk(answer, **BEDROCK, api=api, model=model, headers={"X-Team": "tools"}, turns=2).server
    assert len(server.paths) == 2
    for path, headers, body in zip(server.paths, server.headers, server.bodies, strict=True):
        assert headers["authorization"].endswith(f"Signature={signature_of(path, headers, body)}")
        assert (headers["x-team"], "profile%2Fus" in path) == ("tools", api == "anthropic")


def test_a_clouds_usual_key_needs_no_api_key_env(talk, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", KEY)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    for cloud in (BEDROCK, AZURE):
        assert talk(turn(text="Hi."), **cloud, api="openai-chat").server.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("version", [None, "2024-10-21"])
def test_entra_sign_in_through_the_azure_command(talk, monkeypatch, tmp_path, version):
    said = json.dumps({"accessToken": KEY, "expires_on": int(time.time()) + 3600})
    (tmp_path / "az").write_text(f"#!/bin/sh\necho \"$@\" >> {tmp_path}/asked\necho '{said}'\n")
    (tmp_path / "az").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "AzureCliCredential")
    run = talk(turn(text="Hi."), refuses(401, f"bad {KEY}"), **AZURE, api="openai-chat", api_version=version, turns=2)
    assert [(one["authorization"], one.get("api-key")) for one in run.server.headers] == [(f"Bearer {KEY}", None)] * 2
    assert run.error.message == "HTTP 401: bad [redacted]"
    [asked] = (tmp_path / "asked").read_text().splitlines()
    assert "https://cognitiveservices.azure.com" in asked


def test_an_expired_token_is_renewed_and_a_failure_to_renew_is_retried(talk, google):
    google(token("token-number-1", 1), token("token-number-2", 1), refuses(400, KEY), token("token-number-3"))
    run = talk(HELLO, turn(text="token-number-2 token-number-3", api="anthropic"), **VERTEX, turns=3, max_retries=1)
    assert [one["authorization"][-1] for one in run.server.headers] == ["2", "3", "3"]
    assert run.replies[-1].text == "[redacted] [redacted]"
    assert [(one.kind, KEY in one.message) for one in run.attempts] == [("sign_in", False)]


def test_renewing_a_token_is_off_the_clock_and_holds_up_no_other_stream(serve, google):
    renewing, other_is_done, moments = threading.Event(), threading.Event(), []

    def slowly(body):
        renewing.set()
        moments.append(other_is_done.wait(10) and time.perf_counter())
        return token("token-number-2")

    async def two_streams():
        url, monitor = serve(HELLO).url, LoopMonitor()
        cloud = Endpoint(EndpointConfig(**VERTEX, model="m", base_url=url), {}, monitor)
        other = Endpoint(EndpointConfig(api="anthropic", model="m", base_url=url), {}, monitor)
        await cloud.warm_up()
        waiting = asyncio.create_task(cloud.session([], "").complete(60))
        await asyncio.to_thread(renewing.wait, 10)
        await other.session([], "").complete(60)
        other_is_done.set()
        reply = await waiting
        assert moments[0] and reply.turn.seconds <= time.perf_counter() - moments[0]
        await asyncio.gather(cloud.close(), other.close())

    google(token("token-number-1", 1), slowly)
    asyncio.run(two_streams())


@pytest.mark.parametrize("cloud", [AZURE, BEDROCK, VERTEX], ids=lambda cloud: cloud["provider"])
def test_with_no_account_or_no_extra_nothing_is_sent(cli, serve, calc, tmp_path, monkeypatch, checked_once, cloud):
    server = serve(turn(FINISH))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "missing.json"))
    where = {"model": "m", "base_url": server.url}
    write_config(tmp_path, {"plain": {"api": "openai-chat", **where}, "cloud": {**cloud, **where}})
    assert f"Cannot sign in to {cloud['provider']} (" in cli("run", exit_code=2).output
    for module in ("azure.identity", "boto3", "google.auth.transport.requests"):
        monkeypatch.setitem(sys.modules, module, None)
    assert f"extra: breakeven[{cloud['provider']}]" in cli("check", exit_code=2).output
    assert server.requests == []


def test_an_account_in_dot_env_is_not_passed_over_for_another(tmp_path):
    (tmp_path / ".env").write_text("AWS_PROFILE=pilot")
    with pytest.raises(UsageError, match=r"has AWS_PROFILE, but .* reads only the environment"):
        EndpointConfig(**BEDROCK, model="m").read_secrets("a", Variables(tmp_path / ".env"))


def test_credentials_reach_no_file_and_no_sandbox(play, tmp_path, monkeypatch, sandbox_name):
    (folder := tmp_path / "readable").mkdir()
    (folder / "note").write_text("in plain sight")
    (folder / "keys").write_text("[default]\n" + "".join(f"{name.lower()}={key}\n" for name, key in AWS_KEYS.items()))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(folder / "keys"))
    monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
    look = ("run_command", {"command": f"env; cat {folder}/*; echo > /dev/null && echo writable"})
    echo = refuses(500, " ".join(AWS_KEYS.values()), headers={"retry-after": "0.001"})
    turns = [frames(turn(call, api="anthropic")) for call in (look, FIX, FINISH)]
    limits = {"sandbox": sandbox_name, "sandbox_read": [str(folder)]}
    run = play(echo, *turns, api=None, **BEDROCK, model="global.anthropic.claude-opus-5-5", limits=limits)
    assert (run.episode.outcome, run.episode.cost_usd > 0) == ("solved", True)
    seen = str(run.server.requests[2]["messages"][-1])
    assert [text in seen for text in ("in plain sight", "writable", "aws_", "AWS_")] == [True, True, False, False]
    stored = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()).decode("latin-1")
    assert "[redacted] [redacted] [redacted]" in stored
    assert [key for key in AWS_KEYS.values() if key in stored + run.result.output] == []


def test_check_and_speed(cli, serve, calc, tmp_path, aws_keys):
    server = serve(frames(turn(FINISH, text="Hello.", api="anthropic")))
    write_config(tmp_path, {"a": {**BEDROCK, "model": "m", "base_url": server.url}})
    cli("check")
    cli("speed", "--out", "out", "--concurrency", "2", "--prompt-tokens", "50", "--requests", "2")
    assert len(server.requests) >= 3
    assert all(one["authorization"].startswith("AWS4-HMAC-SHA256") for one in server.headers)
