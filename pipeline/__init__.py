"""The stages joined: one function per command.

Names are loaded on first use, as listed in `__init__.pyi`, so that `info` does not wait for numba
and `learn` never imports pybullet.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
