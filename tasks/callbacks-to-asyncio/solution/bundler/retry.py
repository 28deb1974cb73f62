from .errors import Transient

PAUSES = (1, 5)


class Retrying:
    def __init__(self, inner, sleep):
        self._inner = inner
        self._sleep = sleep

    async def get(self, url):
        for pause in PAUSES:
            try:
                return await self._inner.get(url)
            except Transient:
                await self._sleep(pause)
        return await self._inner.get(url)
