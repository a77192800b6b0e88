"""The terminal, JSON, LaTeX, HTML and plots, all from the same verdicts."""
