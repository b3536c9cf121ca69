"""A bot as a process: its sandbox, its limits, its connection and its clock."""
