from contextlib import contextmanager, suppress

from .errors import ConnectionLost
from .lease import spoils_connection


class Client:
    def __init__(self, pool):
        self._pool = pool

    def query(self, sql, attempts=2):
        """Run a read-only statement, trying again if the connection is lost."""
        for left in reversed(range(attempts)):
            try:
                with self._pool.acquire() as conn:
                    return conn.execute(sql)
            except ConnectionLost:
                if not left:
                    raise

    @contextmanager
    def transaction(self):
        """Commit if the block succeeds, and roll back if it or the commit fails.

        The caller gets the original error, not an error from the rollback. A connection that could not be rolled
        back may still be inside the transaction, and is never used again.
        """
        lease = self._pool.acquire()
        broken = True
        try:
            yield lease.conn
            lease.conn.commit()
            broken = False
        except Exception as error:
            with suppress(Exception):
                lease.conn.rollback()
                broken = spoils_connection(error)
            raise
        finally:
            lease.release(broken=broken)
