from .exporter import Exporter
from .model import Entry, Report

__all__ = ["Entry", "Exporter", "Report"]
