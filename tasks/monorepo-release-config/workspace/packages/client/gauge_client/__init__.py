from gauge_core import *
