"""What `derive grade` shows and writes."""
