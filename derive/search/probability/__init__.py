"""What the tactics for random variables share."""
