"""What the tactics for sums, products and their relatives share."""
