"""Schedules, and the workers that play them."""
