"""A game's record held in memory, for `roll` and `rehearse`."""

from collections.abc import Iterator

from forumwatch.model.entry import Entry, Fact


class MemoryBooks:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.state: dict[str, Fact] = {}
        self.last_number = 0

    def fact(self, key: str) -> Fact | None:
        return self.state.get(key)

    def facts(self, prefix: str) -> dict[str, Fact]:
        return {key: fact for key, fact in self.state.items() if key.startswith(prefix)}

    def of_post(self, post_id: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "tag" and entry.post_id == post_id]

    def since(self, number: int) -> Iterator[Entry]:
        found = False
        for entry in self.entries:
            found = found or entry.number == number
            if found and entry.kind == "tag":
                yield entry

    def writers(self, key: str) -> Iterator[Entry]:
        return (entry for entry in reversed(self.entries) if any(effect.key == key for effect in entry.effects))

    def append(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.last_number = entry.number or self.last_number
        for effect in entry.effects:
            if effect.value is None:
                self.state.pop(effect.key, None)
            else:
                self.state[effect.key] = Fact(effect.value, effect.secret)
