"""Importing it makes the first device the current one."""

from .tools import make_default_context

context = make_default_context()
device = context.get_device()
