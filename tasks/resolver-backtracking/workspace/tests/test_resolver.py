import pytest

from pinlock import Index, Resolver, Unresolvable


def test_newest_final_release_with_an_extra():
    index = Index()
    index.publish("client", "1.0", extras={"ws": ["frames"]})
    index.publish("client", "2.0rc1")
    index.publish("frames", "1.0")
    assert Resolver(index).resolve(["Client[ws]"]).render() == (
        "client[ws]==1.0  # via <project>\nframes==1.0  # via client==1.0\n"
    )


def test_falls_back_to_an_older_release():
    index = Index()
    index.publish("app", "1.0")
    index.publish("app", "2.0", ["missing"])
    assert Resolver(index).resolve(["app"]).versions() == {"app": "1.0"}
    with pytest.raises(Unresolvable):
        Resolver(index).resolve(["app>=2"])
