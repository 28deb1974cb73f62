import time


def upload(bucket, name, stream, sleep=time.sleep):
    """Store the whole of a seekable stream and return its version id."""
    failures = 0
    while True:
        try:
            stream.seek(0)
            return bucket.put(name, stream)
        except OSError:
            failures += 1
            if failures > 2:
                raise
            bucket.reconnect()
            sleep(1)
