"""All that differs between Linux or macOS (`posix`) and Windows (`windows`).

Both modules have every name below, and `posix` documents them. Only Linux measures a process, so
elsewhere a bot has no limits, is never paused, and is timed by the wall clock.
"""

import sys

if sys.platform == "win32":
    from arena.runtime.system.windows import *  # noqa: F403
else:
    from arena.runtime.system.posix import *  # noqa: F403

# fmt: off
__all__ = [  # noqa: F405, RUF022
    # Processes
    "ProcessTree", "start_apart", "interrupt_main_thread", "time_limit", "environment_for",
    "with_file_limit",
    # Measuring and scheduling them
    "Meter", "descendants", "total_time", "signal_each", "keep_to_core", "lower_priority",
    "pass_on_niceness", "allow_many_descriptors",
    # Pipes and sockets
    "open_input", "open_output", "wait_for_pipe", "read_pipe", "write_pipe",
    "new_address", "is_listening",
    # Files
    "STORED_MODE", "lock", "temporary_folder", "mirror", "remove_folder", "bytes_on_disk",
    "flush_disks",
    # The user's terminal
    "LONGEST_WAIT", "as_typed",
]
# fmt: on
