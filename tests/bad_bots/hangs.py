from spoiler import Spoiler


class Hangs(Spoiler):
    def spoil(self, turn):
        print("lost in thought")
        while True:
            pass
