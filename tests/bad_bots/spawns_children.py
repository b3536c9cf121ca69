import subprocess
import time

from spoiler import Spoiler


class SpawnsChildren(Spoiler):
    def spoil(self, turn):
        for _ in range(40):
            subprocess.Popen(["sleep", "600"], start_new_session=True)
        time.sleep(600)
