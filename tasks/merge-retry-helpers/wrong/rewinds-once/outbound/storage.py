import time

from .retry import retry


def upload(bucket, name, stream, sleep=time.sleep):
    """Store the whole of a seekable stream and return its version id."""

    stream.seek(0)

    def put():
        return bucket.put(name, stream)

    return retry(put, delays=(1, 1), retry_on=OSError, sleep=sleep, on_retry=lambda error: bucket.reconnect())
