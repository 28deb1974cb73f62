import asyncio
import functools

import pytest
from shopdata.errors import Busy, NotFound
from shopdata.loader import Loader
from shopdata.options import Options


def scenario(test):
    @functools.wraps(test)
    def run(**arguments):
        asyncio.run(test(**arguments))

    return run


async def settle():
    for _ in range(40):
        await asyncio.sleep(0)


class Rig:
    def __init__(self, max_batch=10, max_fetches=1):
        self.sent, self.replies = [], []
        self.loader = Loader(self.fetch, Options(max_batch=max_batch, max_fetches=max_fetches))

    async def fetch(self, keys):
        self.sent.append("".join(keys))
        self.replies.append(asyncio.get_running_loop().create_future())
        return await self.replies[-1]

    async def load(self, keys):
        tasks = [asyncio.create_task(self.loader.load(key)) for key in keys]
        await settle()
        return tasks

    async def refuse(self, number):
        self.replies[number].set_exception(Busy())
        await settle()

    async def answer(self, number, **answers):
        self.replies[number].set_result(answers)
        await settle()


async def cancel(task):
    task.cancel()
    await settle()


@scenario
async def test_wanted_keys_go_to_the_front_in_batch_order():
    rig = Rig(max_batch=3)
    a, b, c, *_ = await rig.load("abcde")
    await rig.load("a")
    await cancel(a)
    await cancel(b)
    await rig.refuse(0)
    assert rig.sent == ["abc", "acd"]
    await rig.answer(1, a=1, c=3)
    assert (c.result(), (await rig.load("c"))[0].result()) == (3, 3)
    assert rig.sent == ["abc", "acd", "e"]


@pytest.mark.parametrize("leaves", [0, 1])
@scenario
async def test_a_key_queued_meanwhile_moves_forward(leaves):
    rig = Rig(max_batch=2)
    old, *_ = await rig.load("abcd")
    rig.loader.invalidate("a")
    callers = [old, *await rig.load("a")]
    await rig.refuse(0)
    await cancel(callers.pop(leaves))
    await rig.answer(1, a=1, b=2)
    await rig.answer(2, c=3, d=4)
    assert (callers[0].result(), (await rig.load("a"))[0].result()) == (1, 1)
    assert rig.sent == ["ab", "ab", "cd"]


@pytest.mark.parametrize("both_leave", [False, True])
@scenario
async def test_refused_callers_share_a_newer_fetch(both_leave):
    rig = Rig(max_fetches=2)
    (old,) = await rig.load("a")
    rig.loader.invalidate("a")
    (new,) = await rig.load("a")
    await rig.refuse(0)
    await cancel(new)
    assert not rig.replies[1].cancelled()
    if both_leave:
        await cancel(old)
        assert rig.replies[1].cancelled()
    else:
        await rig.answer(1, a=1)
        assert old.result() == 1
    assert rig.sent == ["a", "a"]


@scenario
async def test_refused_callers_do_not_share_an_outdated_fetch():
    rig = Rig(max_fetches=2)
    (old,) = await rig.load("a")
    rig.loader.clear()
    (new,) = await rig.load("a")
    rig.loader.clear()
    await rig.refuse(0)
    await rig.answer(2, a=2)
    await rig.answer(1, a=1)
    assert [task.result() for task in (old, new, *await rig.load("a"))] == [2, 1, 2]


@scenario
async def test_refused_callers_are_answered_from_the_cache():
    rig = Rig(max_fetches=2)
    a, b, _ = await rig.load("abc")
    rig.loader.prime("a", 1)
    rig.loader.invalidate("b")
    (gone,) = await rig.load("b")
    await rig.answer(1)
    await rig.refuse(0)
    assert a.result() == 1
    assert [type(task.exception()) for task in (b, gone)] == [NotFound, NotFound]
    assert rig.sent == ["abc", "b", "c"]


@scenario
async def test_each_caller_has_its_own_patience():
    rig = Rig()
    (first,) = await rig.load("a")
    await rig.refuse(0)
    (second,) = await rig.load("a")
    await rig.refuse(1)
    assert not first.done()
    await rig.refuse(2)
    assert isinstance(first.exception(), Busy) and not second.done()
    await rig.refuse(3)
    assert isinstance(second.exception(), Busy)
    assert rig.sent == ["a"] * 4


@scenario
async def test_the_third_refusal_is_final_even_with_a_cached_value():
    rig = Rig()
    (caller,) = await rig.load("a")
    await rig.refuse(0)
    await rig.refuse(1)
    rig.loader.prime("a", 1)
    await rig.refuse(2)
    assert isinstance(caller.exception(), Busy)
    assert (await rig.load("a"))[0].result() == 1


@scenario
async def test_load_many_counts_refusals_by_key():
    rig = Rig(max_batch=2)
    many = asyncio.create_task(rig.loader.load_many("abac"))
    await settle()
    await rig.refuse(0)
    await rig.refuse(1)
    await rig.answer(2, a=1, b=2)
    await rig.refuse(3)
    await rig.refuse(4)
    await rig.answer(5, c=3)
    assert many.result() == [1, 2, 1, 3]
    assert rig.sent == ["ab"] * 3 + ["c"] * 3


@scenario
async def test_load_many_that_gives_up_leaves_nothing_behind():
    rig = Rig(max_batch=1)
    many = asyncio.create_task(rig.loader.load_many("ab"))
    await settle()
    for number in range(3):
        await rig.refuse(number)
    assert isinstance(many.exception(), Busy)
    assert rig.sent == ["a"] * 3


@pytest.mark.parametrize("delay", range(6))
@scenario
async def test_cancellation_around_a_refusal(delay):
    rig = Rig()
    (caller,) = await rig.load("a")
    rig.replies[0].set_exception(Busy())
    for _ in range(delay):
        await asyncio.sleep(0)
    started = len(rig.sent)
    await cancel(caller)
    assert caller.cancelled() and len(rig.sent) == started
    assert all(reply.cancelled() for reply in rig.replies[1:])
    (later,) = await rig.load("a")
    await rig.answer(-1, a=1)
    assert later.result() == 1
