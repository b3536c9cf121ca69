"""How a contestant's files become a stored program: intake reads, build builds, the shelf keeps."""
