"""The code generated from proto/arena/games/cobweb/v1."""
