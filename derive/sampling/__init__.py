"""Points and small models that satisfy the hypotheses."""

from derive.sampling.sampler import Sampler

__all__ = ["Sampler"]
