"""Helpers for the tests of forum adapters."""

import pytest

from forumwatch.forums.base import ForumError


def trouble(call, *arguments):
    """The code of the `ForumError` that a call raises."""
    with pytest.raises(ForumError) as raised:
        call(*arguments)
    return raised.value.code
