"""When a bad bot misbehaves: at its second turn of one game in five, which its seed decides."""

from random import Random

SHARE = 0.2
TURN = 2


def spoils(seed):
    return Random(seed).random() < SHARE
