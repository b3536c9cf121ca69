"""A bot as a process: its files, its sandbox, its connection and its clock."""
