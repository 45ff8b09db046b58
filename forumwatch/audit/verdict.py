"""What a verification found. `Verification` and `Problem` are public: `forumwatch.verify` returns them."""

from dataclasses import dataclass

# A check stops once it has found this many.
MAX_PROBLEMS = 50


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong. `kind` is stable; the wording of `detail` may change."""

    kind: str
    detail: str
    line: int | None = None  # of the export
    roll: int | None = None  # 12 for T12
    post_id: str | None = None

    def __str__(self) -> str:
        places = (("T", self.roll), ("post ", self.post_id), ("line ", self.line))
        where = ", ".join(f"{name}{value}" for name, value in places if value is not None)
        return f"{where}: {self.detail}" if where else self.detail


@dataclass(frozen=True)
class Verification:
    """True if nothing is wrong. What could not be checked does not make it false, so read `unchecked` too."""

    key: str | None  # the public key used, in base32; None if there was none to be found
    rolls: int  # how many proofs there were to check
    problems: tuple[Problem, ...] = ()
    unchecked: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        """The verdict, in one line."""
        verdict = (
            f"OK: {counted(self.rolls, 'roll')} verified."
            if self.ok
            else f"FAILED: {counted(len(self.problems), 'problem')}."
        )
        return f"{verdict} Could not check: {'; '.join(self.unchecked)}." if self.unchecked else verdict


def counted(number: int, thing: str, things: str | None = None) -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"
