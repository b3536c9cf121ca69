from spoiler import Spoiler


class AnswersNonsense(Spoiler):
    def spoil(self, turn):
        return "resign"
