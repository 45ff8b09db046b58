"""The faces that one tag draws."""

from collections.abc import Callable, Mapping

from forumwatch.model import limits
from forumwatch.model.errors import Mistake
from forumwatch.model.outcome import Draw

FaceSource = Callable[[int], int]  # sides -> face


class Cup:
    """Draws faces, and files each in a lane: the throw that it was for, and its kind of die.

    A correction pours the old lanes back in. Each lane then repeats its faces before it draws new ones, so added
    dice are new, removed dice come off the end, and the wild die stays what it was.
    """

    __slots__ = ("_source", "_taken", "draws", "lanes", "throw")

    def __init__(self, source: FaceSource) -> None:
        self._source = source
        self._taken: dict[str, int] = {}
        self.draws: list[Draw] = []
        self.lanes: dict[str, list[int]] = {}
        self.throw = ""

    def pour_back(self, lanes: Mapping[str, list[int]]) -> None:
        self.lanes = {lane: list(faces) for lane, faces in lanes.items()}

    def draw(self, kind: str, sides: int, count: int = 1) -> list[int]:
        """The next faces of the current throw's dice of one kind."""
        name = f"{self.throw}/{kind}"
        lane = self.lanes.setdefault(name, [])
        start = self._taken.get(name, 0)
        end = self._taken[name] = start + count
        if len(self.draws) + end - len(lane) > limits.DRAWS_PER_TAG:
            raise Mistake("too_many_dice", limit=limits.DRAWS_PER_TAG)
        source, draws = self._source, self.draws
        for _ in range(end - len(lane)):
            face = source(sides)
            draws.append((sides, face))
            lane.append(face)
        return lane[start:end]
