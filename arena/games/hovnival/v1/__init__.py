"""The code generated from proto/arena/games/hovnival/v1."""
