"""One family of proof moves a file."""
