"""The settings: what each is, how its value is read, and the file that may hold them."""
