import ctypes

from spoiler import Spoiler


class Segfaults(Spoiler):
    def spoil(self, turn):
        ctypes.string_at(0)
