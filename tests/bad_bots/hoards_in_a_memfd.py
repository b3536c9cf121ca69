import ctypes
import os
import time

from spoiler import Spoiler


class HoardsInAMemfd(Spoiler):
    def spoil(self, turn):
        held = ctypes.CDLL(None).memfd_create(b"held", 0)  # which some builds of Python lack
        for _ in range(300):
            os.write(held, b"x" * 2**20)
        time.sleep(600)
