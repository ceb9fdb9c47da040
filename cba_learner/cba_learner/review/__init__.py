"""Looking into a policy: why it asks, what it was taught, and how teaching is going."""

from cba_learner.review.inspector import Inspector

__all__ = ['Inspector']
