"""Checks mathematical derivations step by step."""
