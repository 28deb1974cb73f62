import pytest
from strata import ConfigError, Loader, compare

FILES = {
    "base.toml": """
        vault.prefix = "apps/${profile}"
        db = { host = "localhost", port = 5432, password = "${secret:db}" }
        web = { hosts = ["${profile}.example.com"], ports = [80] }
        [worker]
        database = "postgres://${db.host}:${db.port}"
        login = "app:${db.password}"
        port = "${db.port}"
        prompt = "$${USER}"
        echo = "${worker.prompt}!"
        jobs = [{ name = "sync-${profile}" }]
    """,
    "shared/logs.toml": 'logs.level = "info"',
    "profiles/staging/profile.toml": """
        include = ["sizing.toml", "../../shared/logs.toml"]
        db.host = "db.staging"
        web."ports+" = [8080]
    """,
    "profiles/staging/sizing.toml": "sizing.count = 1",
    "profiles/production/profile.toml": """
        include = ["sizing.toml", "../../shared/logs.toml"]
        db.host = "db.production"
        web."ports+" = [443]
    """,
    "profiles/production/sizing.toml": "sizing.count = 12",
    "profiles/canary/profile.toml": """
        extends = "production"
        db.port = 6432
        vault.prefix = "apps/production"
        web."ports+" = [8443]
    """,
    "profiles/local/profile.toml": 'db.password = "none"',
    "profiles/broken/profile.toml": 'db.host = "db.broken"\nworker.late = "${no.such.key}"',
}
FACTS = {
    "staging": ("db.staging", 5432, "apps/staging", [80, 8080], 1),
    "production": ("db.production", 5432, "apps/production", [80, 443], 12),
    "canary": ("db.production", 6432, "apps/production", [80, 443, 8443], 12),
}


def expected(profile):
    host, port, prefix, ports, count = FACTS[profile]
    password = f"${{pw}}-{prefix}/db"
    return {
        "vault": {"prefix": prefix},
        "db": {"host": host, "port": port, "password": password},
        "web": {"hosts": [f"{profile}.example.com"], "ports": ports},
        "worker": {
            "database": f"postgres://{host}:{port}",
            "login": f"app:{password}",
            "port": port,
            "prompt": "${USER}",
            "echo": "${USER}!",
            "jobs": [{"name": f"sync-{profile}"}],
        },
        "sizing": {"count": count},
        "logs": {"level": "info"},
    }


class Vault:
    def __init__(self):
        self.reads = []
        self.down = False

    def __call__(self, path):
        if self.down:
            raise OSError("unreachable")
        self.reads.append(path)
        return f"${{pw}}-{path}"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write(tmp_path_factory.mktemp("settings"), FILES)


@pytest.fixture
def vault():
    return Vault()


@pytest.fixture
def loader(root, vault):
    return Loader(root, vault=vault)


@pytest.mark.parametrize("second", FACTS)
@pytest.mark.parametrize("first", FACTS)
def test_one_load_after_another(loader, first, second):
    earlier = loader.load(first)
    assert earlier.as_dict() == expected(first)
    assert loader.load(second).as_dict() == expected(second)
    assert earlier.as_dict() == expected(first)


def test_overrides_last_for_one_call(loader):
    overrides = {"db.host": "scratch", "web.hosts": ["${db.host}"], "extra": {"who": "${profile}"}}
    config = loader.load("staging", overrides=overrides)
    assert (config.get("web.hosts"), config.get("extra.who")) == (["scratch"], "staging")
    assert overrides == {"db.host": "scratch", "web.hosts": ["${db.host}"], "extra": {"who": "${profile}"}}
    assert loader.load("staging").as_dict() == expected("staging")


def test_overridden_vault_prefix(loader):
    loader.load("staging")
    assert loader.load("staging", overrides={"vault.prefix": "drill"}).get("db.password") == "${pw}-drill/db"
    assert loader.load("staging").as_dict() == expected("staging")


def test_environment(root, vault):
    loader = Loader(root, environ={"STRATA_DB__PORT": "7000", "STRATA_WEB__HOSTS": "${db.host},b"}, vault=vault)
    loader.load("staging", overrides={"db.port": "socket"})
    config = loader.load("production")
    assert (config.get("worker.port"), config.get("web.hosts")) == (7000, ["db.production", "b"])


def test_after_a_load_that_failed(loader):
    with pytest.raises(ConfigError):
        loader.load("broken")
    assert loader.load("production").as_dict() == expected("production")


def test_after_the_vault_was_down(loader, vault):
    vault.down = True
    with pytest.raises(ConfigError):
        loader.load("staging")
    vault.down = False
    assert loader.load("production").as_dict() == expected("production")
    assert loader.load("staging").as_dict() == expected("staging")


def test_settings_belong_to_the_caller(loader):
    config = loader.load("production")
    config.get("web.ports").append(1)
    config.get("worker.jobs")[0]["name"] = "mine"
    config.as_dict()["logs"].clear()
    assert loader.load("production").as_dict() == expected("production")


def test_explanations_belong_to_the_caller(loader):
    for _, value in loader.explain("production", "web.ports"):
        value.append(1)
    assert loader.load("production").as_dict() == expected("production")


def test_explain_shows_what_was_written(loader):
    loader.load("staging")
    loader.load("production")
    assert loader.explain("production", "web.hosts") == [("base.toml", ["${profile}.example.com"])]
    assert loader.explain("production", "web.ports") == [
        ("base.toml", [80]),
        ("profiles/production/profile.toml", [443]),
    ]
    assert loader.explain("production", "sizing.count") == [("profiles/production/sizing.toml", 12)]


def test_compare(loader):
    differences = compare(loader, "staging", "production")
    assert differences["worker.login"] == ("***", "***")
    assert differences["sizing.count"] == (1, 12)
    assert "logs.level" not in differences


def test_secrets_stay_hidden(loader):
    loader.load("production")
    shown = loader.load("canary").redacted()
    assert (shown["db"]["password"], shown["worker"]["login"]) == ("***", "***")
    assert loader.load("local").redacted()["worker"]["login"] == "app:none"


def test_each_vault_path_is_read_once(loader, vault):
    for profile in ["local", "production", "staging", "canary", "production"]:
        loader.load(profile)
    assert vault.reads == ["apps/production/db", "apps/staging/db"]


def test_each_file_is_read_once(tmp_path, vault):
    loader = Loader(write(tmp_path, FILES), vault=vault)
    loader.load("staging")
    write(tmp_path, {"base.toml": "", "shared/logs.toml": 'logs.level = "debug"', "profiles/staging/sizing.toml": ""})
    assert loader.load("production").as_dict() == expected("production")
    assert loader.load("staging").as_dict() == expected("staging")
    assert Loader(tmp_path).load("staging").get("logs.level") == "debug"
