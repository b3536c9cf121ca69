"""The statistics of results: pure functions, with no I/O."""
