import asyncio

from shopdata import Loader


def test_loads_are_batched_and_cached():
    calls = []

    async def fetch(keys):
        calls.append(keys)
        return {key: key.upper() for key in keys}

    async def main():
        loader = Loader(fetch)
        assert await loader.load_many(["a", "b", "a"]) == ["A", "B", "A"]
        assert await loader.load("b") == "B"

    asyncio.run(main())
    assert calls == [["a", "b"]]
