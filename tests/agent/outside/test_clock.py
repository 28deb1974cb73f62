import random
from types import SimpleNamespace

import pytest

from harness.agent.outside.clock import RunningWait, divide
from harness.proxy import Relay


@pytest.mark.parametrize("seed", range(20))
def test_the_running_wait_is_the_whole_wait_through_overlaps_queues_and_failures(seed):
    rng, running, relays, under_way = random.Random(seed), RunningWait(), [], []
    for now in range(1, 200):
        if not under_way or rng.random() < 0.1:
            relays.append(Relay(SimpleNamespace(conversation=rng.choice([0, 0, 1])), arrived_at=now))
            under_way.append(relays[-1])
            running.add(relays[-1])
        elif (relay := rng.choice(under_way)).sent_at is None:
            relay.sent_at = now
        else:
            relay.ended_at, relay.failure = now, rng.random() < 0.2
            under_way.remove(relay)
        assert running.seconds(now + 0.5) == pytest.approx(divide(relays, now + 0.5).wait)
