from spoiler import Spoiler


class Raises(Spoiler):
    def spoil(self, turn):
        return 1 / 0
