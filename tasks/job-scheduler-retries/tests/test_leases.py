import copy

import pytest
from jobline import FakeClock, Queue, Worker


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def queue(clock):
    return Queue(clock, group_limits={"t1": 1})


REPORTS = {
    "complete": lambda queue, lease: queue.complete(lease, "stale"),
    "fail": lambda queue, lease: queue.fail(lease, "stale"),
    "heartbeat": lambda queue, lease: queue.heartbeat(lease),
}


def assert_refused(queue, lease, *reports):
    def view():
        return queue.get(lease.job_id), queue.next_due()

    for report in reports or REPORTS:
        before = view()
        assert REPORTS[report](queue, lease) is False
        assert view() == before


def test_late_success_ends_the_job(queue, clock):
    job = queue.enqueue("email")
    lease = queue.claim("w1")
    clock.advance(41)
    assert queue.complete(copy.copy(lease), "sent") is True
    assert queue.next_due() is None
    clock.advance(14)
    assert queue.claim("w2") is None
    assert (queue.get(job).state, queue.get(job).result) == ("succeeded", "sent")
    assert_refused(queue, lease)
    assert [event.kind for event in queue.history(job)].count("succeeded") == 1


@pytest.mark.parametrize("revived", [False, True])
def test_late_success_on_the_last_attempt(queue, clock, revived):
    job = queue.enqueue("load", max_attempts=1)
    rollup = queue.enqueue("rollup", after=[job])
    lease = queue.claim("w1")
    clock.advance(35)
    assert queue.get(job).state == "dead"
    if revived:
        queue.revive(job)
    assert queue.complete(lease) is True
    assert queue.claim("w2").job_id == rollup
    assert queue.claim("w2") is None


def test_late_failure_is_not_counted_again(queue, clock):
    queue.enqueue("email")
    lease = queue.claim("w1")
    clock.advance(35)
    assert_refused(queue, lease, "fail", "heartbeat")
    clock.advance(5)
    second = queue.claim("w2")
    assert queue.fail(second, "boom") is True
    clock.advance(19)
    assert queue.claim("w3") is None
    clock.advance(1)
    assert queue.claim("w3").attempt == 3
    assert queue.claim("w4") is None


@pytest.mark.parametrize("report", ["heartbeat", "fail"])
def test_lease_runs_out_even_if_nobody_has_looked(queue, clock, report):
    job = queue.enqueue("email")
    lease = queue.claim("w1")
    clock.advance(30)
    assert REPORTS[report](queue, lease) is False
    assert (queue.get(job).state, queue.next_due()) == ("pending", 40)
    assert queue.complete(lease) is True


def test_heartbeats_keep_a_lease_live(queue, clock):
    job = queue.enqueue("email")
    lease = queue.claim("w1")
    for _ in range(4):
        clock.advance(29)
        assert queue.heartbeat(copy.copy(lease)) is True
        assert queue.claim("w2") is None
    assert queue.complete(lease) is True
    assert queue.get(job).attempts == 1


@pytest.mark.parametrize("second_worker", ["w1", "w2"])
def test_superseded_lease(queue, clock, second_worker):
    job = queue.enqueue("email")
    old = queue.claim("w1")
    clock.advance(40)
    new = queue.claim(second_worker)
    clock.advance(20)
    assert_refused(queue, old)
    clock.advance(10)
    assert queue.get(job).state == "pending"
    assert_refused(queue, old)
    assert queue.complete(new, "fresh") is True
    assert queue.get(job).result == "fresh"


def test_lease_from_before_a_revival(queue, clock):
    job = queue.enqueue("email", max_attempts=1)
    old = queue.claim("w1")
    clock.advance(30)
    queue.revive(job)
    new = queue.claim("w1")
    assert_refused(queue, old)
    clock.advance(30)
    assert_refused(queue, old)
    assert queue.complete(new) is True


@pytest.mark.parametrize("first", ["complete", "fail"])
@pytest.mark.parametrize("wait", [0, 31])
def test_a_lease_is_reported_on_once(queue, clock, first, wait):
    queue.enqueue("email")
    lease = queue.claim("w1")
    assert REPORTS[first](queue, lease) is True
    clock.advance(wait)
    assert_refused(queue, lease)


@pytest.mark.parametrize("wait", [0, 31])
def test_cancelled_job_stays_cancelled(queue, clock, wait):
    job = queue.enqueue("email")
    lease = queue.claim("w1")
    clock.advance(wait)
    queue.cancel(job)
    assert_refused(queue, lease)
    clock.advance(100)
    assert queue.claim("w2") is None


@pytest.mark.parametrize("report", ["complete", "fail"])
def test_late_report_does_not_free_another_jobs_slot(queue, clock, report):
    jobs = [queue.enqueue("export", group="t1") for _ in range(3)]
    slow = queue.claim("w1")
    clock.advance(31)
    running = queue.claim("w2")
    assert running.job_id == jobs[1]
    REPORTS[report](queue, slow)
    assert queue.claim("w3") is None
    queue.complete(running)
    assert queue.claim("w3").job_id == jobs[2]


def test_rollup_waits_for_every_input(queue, clock):
    inputs = [queue.enqueue("load"), queue.enqueue("load")]
    rollup = queue.enqueue("rollup", after=inputs)
    slow = queue.claim("w1")
    clock.advance(41)
    queue.complete(slow)
    queue.complete(slow)
    assert queue.get(rollup).state == "waiting"
    queue.complete(queue.claim("w2"))
    assert queue.claim("w2").job_id == rollup
    assert queue.claim("w2") is None


@pytest.mark.parametrize("meanwhile", ["nothing", "finished", "claimed"])
def test_prefetched_job_is_not_started_on_a_lost_lease(queue, clock, meanwhile):
    sent = []
    handlers = {"email": lambda context: sent.append(context.attempt)}

    def slow(context):
        for _ in range(3):
            clock.advance(15)
            context.heartbeat()
        if meanwhile == "finished":
            Worker(queue, "w2", handlers).poll()
        elif meanwhile == "claimed":
            queue.claim("w1")

    report = queue.enqueue("report")
    email = queue.enqueue("email")
    assert Worker(queue, "w1", {"report": slow, **handlers}, prefetch=2).poll() == 1
    assert queue.get(report).state == "succeeded"
    assert sent == ([2] if meanwhile == "finished" else [])
    assert queue.get(email).state == {"nothing": "pending", "finished": "succeeded", "claimed": "running"}[meanwhile]


def test_worker_skips_a_cancelled_job_and_carries_on(queue):
    ran = []

    def handler(context):
        ran.append(context.job_id)
        if context.job_id == jobs[0]:
            queue.cancel(jobs[1])

    jobs = [queue.enqueue("step") for _ in range(3)]
    assert Worker(queue, "w1", {"step": handler}, prefetch=3).poll() == 2
    assert ran == [jobs[0], jobs[2]]


def test_slow_handler_runs_once(queue, clock):
    job = queue.enqueue("email")
    worker = Worker(queue, "w1", {"email": lambda context: clock.advance(45)})
    assert [worker.poll(), worker.poll()] == [1, 0]
    assert queue.get(job).state == "succeeded"


def test_handler_is_told_to_stop(queue, clock):
    steps = []

    def handler(context):
        clock.advance(31)
        context.heartbeat()
        steps.append("carried on")

    job = queue.enqueue("email")
    Worker(queue, "w1", {"email": handler}).poll()
    assert steps == []
    assert (queue.get(job).state, queue.next_due()) == ("pending", 40)
