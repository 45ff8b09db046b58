"""The posts on a page. lxml finds them, and Beautiful Soup reads each body that has not been seen before."""

import hashlib
import re
import secrets
import sys
import threading
from collections.abc import Callable
from copy import deepcopy

from bs4 import Tag
from cachetools import LRUCache
from lxml import etree

from forumwatch.forums.base import Page
from forumwatch.forums.html.document import Document, Element, soup_of
from forumwatch.forums.html.markups import without_escapes
from forumwatch.forums.html.selectors import Theme, selector
from forumwatch.model.post import Post

# One budget for all forums: about 20,000 posts of a long paragraph each.
CACHE_BYTES = 24 * 1024 * 1024
_ENTRY_BYTES = 250
_texts: LRUCache[bytes, str] = LRUCache(CACHE_BYTES, getsizeof=lambda text: sys.getsizeof(text) + _ENTRY_BYTES)
_texts_lock = threading.Lock()

_SESSION_ID = re.compile(r"(?<=[?&;])(?:sid|PHPSESSID)=\w+[&;]?")


class Reader:
    def __init__(self, theme: Theme, text_of: Callable[[Tag], str], members_write_html: bool) -> None:
        self._theme = theme
        self._text_of = text_of
        self._members_write_html = members_write_html
        self._salt = secrets.token_bytes(16)  # the same HTML reads differently on another forum

    def page(self, document: Document) -> Page | None:
        """None if the theme's selectors do not find posts there, or find one with no body."""
        theme, root = self._theme, document.tree
        posts: dict[str, Post] = {}
        found = self._post_elements(root)
        for post_id, element in found:
            if selector(theme.hidden).all(element):
                continue
            bodies = selector(theme.body).all(element)
            if not bodies:
                return None
            frame = self._frame(element) if self._members_write_html else element
            author = selector(theme.author).text(frame) or ""
            post = Post(post_id, selector(theme.author_id).number(frame), author, self._text(bodies[0]))
            posts.setdefault(post_id, post)
        if not found:
            return None
        return Page(tuple(posts.values()), _cursor(theme.previous, root), _cursor(theme.next, root))

    def _frame(self, post: Element) -> Element:
        """The post without its body and signature, where its author could have typed somebody else's profile."""
        frame = deepcopy(post)
        for typed in selector(self._theme.body).all(frame)[:1] + selector(self._theme.ignore).all(frame):
            typed.clear()
        return frame

    def _post_elements(self, root: Element) -> list[tuple[str, Element]]:
        number = selector(self._theme.post_id).number
        # Advertisements come dressed as posts, with no id or with 0.
        ids = {element: number(element) for element in selector(self._theme.post).all(root)}
        posts = {element: post_id for element, post_id in ids.items() if post_id and int(post_id)}
        for inner in [element for element in posts if any(outer in posts for outer in element.iterancestors())]:
            if self._members_write_html and self._is_in_a_body(inner):
                del posts[inner]  # typed by the outer post's author, who could name anybody in it
            elif (parent := inner.getparent()) is not None:
                parent.remove(inner)  # swallowed by an element that an earlier post left open
        return [(post_id, element) for element, post_id in posts.items()]

    def _is_in_a_body(self, element: Element) -> bool:
        outer = list(element.iterancestors())
        return not set(outer).isdisjoint(selector(self._theme.body).all(outer[-1]))

    def _text(self, body: Element) -> str:
        key = hashlib.sha256(self._salt + etree.tostring(body, encoding="utf-8", with_tail=False)).digest()
        with _texts_lock:
            text = _texts.get(key)
        if text is None:
            soup = soup_of(body)
            text = without_escapes(self._text_of(soup.find(body.tag) or soup))
            if sys.getsizeof(text) < CACHE_BYTES // 16:
                with _texts_lock:
                    _texts[key] = text
        return text


def _cursor(source: str, root: Element) -> str | None:
    link = selector(source).link(root)
    return link and _SESSION_ID.sub("", link).rstrip("?&;")
