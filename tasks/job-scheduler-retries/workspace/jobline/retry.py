from dataclasses import dataclass


@dataclass(frozen=True)
class Backoff:
    base: float = 10
    factor: float = 2
    cap: float = 3600

    def delay(self, attempts):
        """Seconds to wait after the given number of attempts."""
        return min(self.cap, self.base * self.factor ** (attempts - 1))
