"""As autoinit: every context here is its device's primary one."""

from .autoinit import context, device

__all__ = ["context", "device"]
