import time

from spoiler import Spoiler


class EatsMemory(Spoiler):
    def spoil(self, turn):
        self.hoard = b"x" * 300 * 2**20
        time.sleep(600)
