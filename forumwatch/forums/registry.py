"""Every forum software. A new one is one module, and one entry here."""

from forumwatch.forums.base import Forum
from forumwatch.model.settings import ForumSettings

# In the order in which `detect` tries them.
_FORUMS: list[type[Forum]] = []

SOFTWARE: dict[str, type[Forum]] = {forum.software: forum for forum in _FORUMS}


def open_forum(settings: ForumSettings) -> Forum:
    return SOFTWARE[settings.software](settings)


def detect(body: bytes) -> type[Forum] | None:
    """The software that served a page or an API response."""
    return next((forum for forum in SOFTWARE.values() if forum.recognises(body)), None)
