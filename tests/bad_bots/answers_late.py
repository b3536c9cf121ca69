import time

from spoiler import Spoiler


class AnswersLate(Spoiler):
    def spoil(self, turn):
        time.sleep(turn.move_time * 3)
        return turn.legal[0]
