"""Steps and encodes one game of any rules: deals, conditions and replays. No I/O."""
