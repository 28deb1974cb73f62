from .service import Billing

__all__ = ["Billing"]
