"""Training the reader. Nothing here is installed."""
