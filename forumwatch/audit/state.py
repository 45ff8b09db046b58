"""What an entry says that it read, against what the entries before it recorded."""

from typing import Any

from forumwatch.model.entry import Entry


class KnownFacts:
    """A game's state, or as much of it as can be told since the last sealed entry, which may have changed anything."""

    def __init__(self, *, complete: bool) -> None:
        self._facts: dict[str, Any] = {}
        self._complete = complete  # a fact that is not listed is then known to be absent

    def agree_with(self, entry: Entry) -> bool:
        """A fact that was unknown is taken as read, and later entries are held to that."""
        for key, value in entry.inputs.items():
            if not key.startswith("?") and self._facts.setdefault(key, None if self._complete else value) != value:
                return False
        return True

    def apply(self, entry: Entry) -> None:
        for effect in entry.effects:
            self._facts[effect.key] = effect.value


class OptionChanges:
    """Changing the rules or an option is lawful, but it is also a way to choose how a foreseen roll is read."""

    def __init__(self) -> None:
        self.count = 0
        self._in_force: dict[str, Any] = {}

    def follow(self, entry: Entry) -> None:
        used = {key: value for key, value in entry.inputs.items() if key.startswith("?option/")}
        used["rules"] = entry.rules
        if not used.items() <= self._in_force.items():
            self.count += any(self._in_force.get(key, value) != value for key, value in used.items())
            self._in_force |= used
