"""Rules for asking, and the class that a new one derives from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from cba_learner.classifiers import Classifier
from cba_learner.model import Evidence, Model


class Rule(ABC):
    """Says when to ask. Its constructor's keywords are its parameters in a configuration.

    With `unfamiliar`, a state far from every demonstration causes a request too. A policy starts
    again with a copy of the unused rule whenever a demonstration is retracted or replaced.
    """

    # What the teacher should know, and the policy's estimated error rate, if the rule can tell.
    advice = ''
    error: float | None = None

    def __init__(self, unfamiliar: bool = True) -> None:
        self.unfamiliar = unfamiliar

    def calibrate(
        self, model: Model, classifier: Classifier, seed: int, previous: Model | None
    ) -> Any:
        """Do the slow work for a new model, and return its `calibration`.

        `previous` is the model that it grew from, if any.
        This may run beside the other methods in another thread, so it changes nothing.
        """
        return None

    def judge(self, evidence: Evidence) -> str:
        """Return the reason to ask, or nothing. This has no side effects."""
        if self.strange(evidence):
            return 'unfamiliar'
        return 'uncertain' if self.uncertain(evidence) else ''

    def observe(self, evidence: Evidence) -> str:
        """Judge a robot's step. This is called once for each, and may keep statistics."""
        return self.judge(evidence)

    def learn(self, evidence: Evidence, action: int, kind: str) -> None:  # noqa: B027
        """Hear of a demonstration, with what the model said of its state beforehand."""

    @abstractmethod
    def uncertain(self, evidence: Evidence) -> bool:
        """Whether the classifier is too unsure to act."""

    def strange(self, evidence: Evidence) -> bool:
        """Whether to ask because the state is unfamiliar."""
        return self.unfamiliar and (evidence.outside or self.far(evidence))

    def far(self, evidence: Evidence) -> bool:
        """Whether the nearest example is over three times as far as examples are apart."""
        return evidence.distance > 3 * evidence.model.familiarity.spacing

    def threshold(self, evidence: Evidence) -> float | None:
        """Return the confidence above which the robot would act, to show to the teacher."""
        return None
