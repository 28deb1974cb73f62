from .quotes import NoTariff, quote

__all__ = ["NoTariff", "quote"]
