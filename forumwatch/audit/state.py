"""The facts that an entry says it read, against the effects recorded before it."""

from typing import Any

from forumwatch.model.entry import Entry


class KnownState:
    """As much of a game's state as its public entries tell."""

    def __init__(self) -> None:
        self._facts: dict[str, Any] = {}
        self._complete = True  # a fact that is not listed is then known to be absent
        self._settings: dict[str, Any] = {}
        self.changes = 0  # of the rules or an option: lawful, but a way to choose how a known roll is read

    def agrees(self, entry: Entry) -> bool:
        """A fact that was unknown is taken as read, and later entries are held to that."""
        read = {key: value for key, value in entry.inputs.items() if not key.startswith("?")}
        if self._complete:
            return all(self._facts.get(key) == value for key, value in read.items())
        return all(self._facts.setdefault(key, value) == value for key, value in read.items())

    def apply(self, entry: Entry) -> None:
        if entry.kind == "tag":
            options = {key: value for key, value in entry.inputs.items() if key.startswith("?option/")}
            settings = {"rules": entry.rules, **options}
            self.changes += any(self._settings.get(key, value) != value for key, value in settings.items())
            self._settings |= settings
        elif entry.kind == "sealed":
            # It may have changed anything.
            self._facts, self._complete = {}, False
        self._facts.update((effect.key, effect.value) for effect in entry.effects)
