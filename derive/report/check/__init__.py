"""The reports of `derive check`."""
