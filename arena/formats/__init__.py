"""Decides who meets next, and when to stop. No I/O."""
