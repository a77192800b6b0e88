"""The only source of `proved`: goals, the rules that reduce them, and the replay of a plan."""
