"""Plays the matches that formats ask for, on local or Dask workers."""
