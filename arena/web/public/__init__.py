"""What anyone may see. It knows bots by their public names, and nothing of the roster."""
