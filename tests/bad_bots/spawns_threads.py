import threading
import time

from spoiler import Spoiler


class SpawnsThreads(Spoiler):
    def spoil(self, turn):
        for _ in range(600):
            threading.Thread(target=time.sleep, args=[600]).start()
        time.sleep(600)
