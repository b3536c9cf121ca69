"""The results as web pages, served live or written as files."""
