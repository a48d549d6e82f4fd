"""Discovery from end to end: sources, the observer on a runner, the detector, and the knowledge base."""

from hatsumimi.pipeline.discoverer import Discoverer, discover

__all__ = ["Discoverer", "discover"]
