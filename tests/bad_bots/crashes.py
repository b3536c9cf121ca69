import os

from spoiler import Spoiler


class Crashes(Spoiler):
    def spoil(self, turn):
        print("my last words")
        os._exit(3)
