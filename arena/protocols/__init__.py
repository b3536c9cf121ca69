"""What the referee says to a bot that reads text: the line protocol, UCI and GTP. No I/O."""
