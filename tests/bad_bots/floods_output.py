import os

from spoiler import Spoiler


class FloodsOutput(Spoiler):
    def spoil(self, turn):
        for _ in range(50):
            os.write(1, b"o" * 2**20)
            os.write(2, b"e" * 2**20)
        print("that was 100 MB")
        return turn.legal[0]
