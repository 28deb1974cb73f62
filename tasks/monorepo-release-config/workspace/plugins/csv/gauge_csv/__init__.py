from gauge_core import SCHEMA
