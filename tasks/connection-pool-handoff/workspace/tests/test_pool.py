from unittest.mock import Mock

import pytest

from dbpool import Pool, PoolTimeout, Settings


def make_pool():
    return Pool(Mock(connect=lambda: Mock()), Settings(max_size=1))


def test_connections_are_reused():
    pool = make_pool()
    with pool.acquire() as first:
        pass
    with pool.acquire() as second:
        assert second is first


def test_a_full_pool_times_out():
    pool = make_pool()
    with pool.acquire(), pytest.raises(PoolTimeout):
        pool.acquire(timeout=0)
