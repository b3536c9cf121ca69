import os
import time

from spoiler import Spoiler


class HoardsInAMemfd(Spoiler):
    def spoil(self, turn):
        held = os.memfd_create("held")
        for _ in range(300):
            os.write(held, b"x" * 2**20)
        time.sleep(600)
