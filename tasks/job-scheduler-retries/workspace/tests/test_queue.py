from jobline import FakeClock, Queue, Worker


def test_worker_runs_a_job():
    queue = Queue(FakeClock())
    job = queue.enqueue("double", 21)
    assert Worker(queue, "w1", {"double": lambda context: context.payload * 2}).poll() == 1
    assert queue.get(job).result == 42


def test_abandoned_job_is_retried():
    clock = FakeClock()
    queue = Queue(clock)
    queue.enqueue("email")
    queue.claim("w1")
    clock.advance(39)
    assert queue.claim("w2") is None
    clock.advance(1)
    assert queue.claim("w2").attempt == 2


def test_group_limit():
    queue = Queue(FakeClock(), group_limits={"t1": 1})
    queue.enqueue("export", group="t1")
    queue.enqueue("export", group="t1")
    lease = queue.claim("w1")
    assert queue.claim("w2") is None
    queue.complete(lease)
    assert queue.claim("w2") is not None


def test_dependant_waits():
    queue = Queue(FakeClock())
    rollup = queue.enqueue("rollup", after=[queue.enqueue("load")])
    assert queue.get(rollup).state == "waiting"
    queue.complete(queue.claim("w1"))
    assert queue.get(rollup).state == "pending"
