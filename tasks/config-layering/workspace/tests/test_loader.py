from pathlib import Path

from strata import Loader

EXAMPLE = Path(__file__).parent.parent / "example"


def test_references_see_the_profile():
    assert Loader(EXAMPLE).load("production").get("worker.database") == "postgres://db.example.com/shop"


def test_environment_and_overrides():
    loader = Loader(EXAMPLE, environ={"STRATA_WORKER__COUNT": "4", "STRATA_DB__NAME": "a"})
    config = loader.load("staging", overrides={"db.name": "b"})
    assert (config.get("worker.count"), config.get("db.name")) == (4, "b")


def test_explain():
    assert Loader(EXAMPLE).explain("staging", "db.host") == [
        ("base.toml", "localhost"),
        ("profiles/staging/profile.toml", "db.staging.example.com"),
    ]
