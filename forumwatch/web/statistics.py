"""Whether a run of luck means anything."""

from dataclasses import dataclass
from math import erfc, exp, sqrt
from typing import Literal

# "chance": it would surprise in one player alone, but not in one out of all those compared.
Reading = Literal["few", "usual", "chance", "unusual"]

# The normal approximation needs about this much, of draws and of variance.
LEAST_DRAWS = 20
LEAST_VARIANCE = 5.0
NOTICEABLE = 0.05
# How often fair dice may make a page call anyone at all unusual.
FALSE_ALARMS = 0.01
_LARGEST_DEVIATION = sqrt(3)  # of one term, be it a face or a try


@dataclass
class Sum:
    """A sum of random values, beside what fair dice would make of it.

    Each term's expectation is known before it is drawn, so exploding dice and rerolls bias nothing.
    """

    count: int = 0
    got: float = 0
    expected: float = 0.0
    variance: float = 0.0
    step: float = 0.0  # the widest gap between two values that one term can take

    def add_face(self, sides: int, face: int) -> None:
        """In standard deviations, so that one d100 does not outweigh a hundred d6."""
        if sides > 1:
            spread = sqrt((sides**2 - 1) / 12)
            self._add((face - (sides + 1) / 2) / spread, 0.0, 1.0, 1 / spread)

    def add_try(self, chance: float, success: bool) -> None:
        self._add(success, chance, chance * (1 - chance), 1.0)

    def _add(self, got: float, expected: float, variance: float, step: float) -> None:
        self.count += 1
        self.got += got
        self.expected += expected
        self.variance += variance
        self.step = max(self.step, step)

    @property
    def enough(self) -> bool:
        return self.count >= LEAST_DRAWS and self.variance >= LEAST_VARIANCE

    @property
    def rarity(self) -> float:
        """About how often a difference is at least this large, either way. It is corrected for continuity."""
        return erfc(max(0.0, abs(self.got - self.expected) - self.step / 2) / sqrt(2 * self.variance))

    @property
    def rarity_at_most(self) -> float:
        """Bernstein's bound, since the normal curve makes too much of a run of successes against long odds."""
        gap = abs(self.got - self.expected)
        return 2 * exp(-(gap**2) / (2 * (self.variance + _LARGEST_DEVIATION * gap / 3)))

    def reading(self, comparisons: int) -> Reading:
        """Bonferroni's correction: the more sums are looked at, the rarer one must be to stand out."""
        if not self.enough:
            return "few"
        if self.rarity_at_most * comparisons < FALSE_ALARMS:
            return "unusual"
        return "chance" if self.rarity < NOTICEABLE else "usual"


def usual_range(expected: float, variance: float) -> tuple[float, float]:
    """Where about 19 counts in 20 fall."""
    margin = 2 * sqrt(variance)
    return max(0.0, expected - margin), expected + margin
