"""The code generated from proto/arena/v1."""

PROTOCOL_VERSION = 1
SERVICE = "arena.v1.BotService"
