"""`python -m arena.quick_start MODULE ...` calls that module's `main`, after importing it quickly.

Bots and workers start this way, as importing is nearly all that their start costs.
"""

import gc
import sys
from importlib import import_module
from types import ModuleType

# Libraries import these for features that a bot or a worker hardly ever uses.
_SELDOM_USED = (
    "asyncio",
    "grpc.aio",
    "google.protobuf.internal.python_message",
    "calendar",
    "ipaddress",
    "textwrap",
)


class _Deferred(ModuleType):
    """Stands in for a module, and imports it once something in it is needed."""

    def __getattr__(self, name: str) -> object:
        self.step_aside()
        return getattr(import_module(self.__name__), name)

    def step_aside(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_quickly(name: str) -> ModuleType:
    """Imports a module. Whatever is imported after it gets no stand-in."""
    deferred = {each: _Deferred(each) for each in _SELDOM_USED if each not in sys.modules}
    sys.modules.update(deferred)
    gc.disable()  # imports make next to no garbage, and looking for it slows them by a tenth
    module = import_module(name)
    gc.freeze()
    gc.enable()
    for each in deferred.values():
        each.step_aside()
    return module


if __name__ == "__main__":
    import_quickly(sys.argv.pop(1)).main()
