"""What a bot's author does with it: check, submit, debug, and play against it."""
