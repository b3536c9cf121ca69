import signal
import subprocess
import time

from spoiler import Spoiler

signal.signal(signal.SIGTERM, signal.SIG_IGN)


class IgnoresSigterm(Spoiler):
    def spoil(self, turn):
        subprocess.Popen(["sh", "-c", "sleep 600 &"], start_new_session=True)  # leaves an orphan
        time.sleep(600)
