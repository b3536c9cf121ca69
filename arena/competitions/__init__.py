"""Tournaments, duels and tunings, and their results, ratings and games.

Those that play import `execution` late, since trio would slow every command that only reads.
"""
