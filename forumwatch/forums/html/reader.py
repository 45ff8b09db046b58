"""The posts on a page. lxml finds them, and Beautiful Soup reads their bodies.

Most reads are of a page that has not changed, but for its tokens and clocks, so work is remembered at two levels: a
post whose markup is as before is not even parsed, and a body that is as before is not read again.
"""

import hashlib
import re
import secrets
import sys
import threading
from collections.abc import Callable
from copy import deepcopy
from itertools import pairwise

from bs4 import Tag
from cachetools import LRUCache
from lxml import etree

from forumwatch.forums.base import Page
from forumwatch.forums.html.document import Document, Element, soup_of
from forumwatch.forums.html.markups import without_escapes
from forumwatch.forums.html.selectors import Theme, selector
from forumwatch.model.post import Post

# One budget for all forums: room for some 2,500 long posts. Past it, reading is only slower.
CACHE_BYTES = 16 * 1024 * 1024
_ENTRY_BYTES = 450
_SESSION_ID = re.compile(r"(?<=[?&;])(?:sid|PHPSESSID)=\w+[&;]?")


def _size(post: Post) -> int:
    return sys.getsizeof(post.text) + _ENTRY_BYTES


_cache: LRUCache[bytes, Post] = LRUCache(CACHE_BYTES, getsizeof=_size)
_cache_lock = threading.Lock()


def _recall(key: bytes) -> Post | None:
    with _cache_lock:
        return _cache.get(key)


def _remember(key: bytes, post: Post) -> None:
    if _size(post) < CACHE_BYTES // 16:
        with _cache_lock:
            _cache[key] = post


class Reader:
    def __init__(self, theme: Theme, text_of: Callable[[Tag], str], members_write_html: bool) -> None:
        self._theme = theme
        self._text_of = text_of
        self._members_write_html = members_write_html
        self._salt = secrets.token_bytes(16)  # the same HTML reads differently on another forum

    def abridge(self, document: Document, post_start: re.Pattern[str]) -> None:
        """Empty the elements of posts that are known, before the page is parsed. The last post is always kept whole."""
        text, kept, copied = document.text, [], 0
        for start, following in pairwise(post_start.finditer(text)):
            key = self._key(b"post", text[start.start() : following.start()].encode(errors="replace"))
            if post := _recall(key):
                document.known_posts[post.id] = post
                kept += [text[copied : start.end()], "</div>"]
                copied = following.start()
            else:
                document.post_keys[start["id"]] = key
        document.text = "".join(kept) + text[copied:]

    def page(self, document: Document) -> Page | None:
        """None if the theme's selectors do not find posts there, or find one with no body."""
        theme, root = self._theme, document.tree
        found = self._post_elements(root)
        if not found:
            return None
        # Otherwise a theme has some post that `abridge` did not see, which would go with the one before it.
        all_seen = all(post_id in document.known_posts or post_id in document.post_keys for post_id, _ in found[:-1])
        posts: dict[str, Post] = {}
        for post_id, element in found:
            post = document.known_posts.get(post_id)
            if post is None and not selector(theme.hidden).all(element):
                post = self._post(post_id, element)
                if post is None:
                    return None
                if all_seen and post_id in document.post_keys:
                    _remember(document.post_keys[post_id], post)
            if post:
                posts.setdefault(post_id, post)
        return Page(tuple(posts.values()), _cursor(theme.previous, root), _cursor(theme.next, root))

    def _post_elements(self, root: Element) -> list[tuple[str, Element]]:
        number = selector(self._theme.post_id).number
        # Advertisements come dressed as posts, with no id or with 0.
        ids = {element: number(element) for element in selector(self._theme.post).all(root)}
        posts = {element: post_id for element, post_id in ids.items() if post_id and int(post_id)}
        bodies = set(selector(self._theme.body).all(root)) if self._members_write_html else set()
        for inner in [element for element in posts if any(outer in posts for outer in element.iterancestors())]:
            if not bodies.isdisjoint(inner.iterancestors()):
                del posts[inner]  # typed by the outer post's author, who could name anybody in it
            elif (parent := inner.getparent()) is not None:
                parent.remove(inner)  # swallowed by an element that an earlier post left open
        return [(post_id, element) for element, post_id in posts.items()]

    def _post(self, post_id: str, element: Element) -> Post | None:
        theme = self._theme
        body = next(iter(selector(theme.body).all(element)), None)
        if body is None:
            return None
        key = self._key(b"body", etree.tostring(body, encoding="utf-8", with_tail=False))
        alike = _recall(key)
        frame = self._frame(element) if self._members_write_html else element
        author_id, author = selector(theme.author_id).number(frame), selector(theme.author).text(frame)
        post = Post(post_id, author_id, author or "", alike.text if alike else self._text(body))
        _remember(key, post)
        return post

    def _frame(self, post: Element) -> Element:
        """The post without its body and signature, where its author could have typed somebody else's profile."""
        frame = deepcopy(post)
        for typed in selector(self._theme.body).all(frame)[:1] + selector(self._theme.ignore).all(frame):
            typed.clear()
        return frame

    def _text(self, body: Element) -> str:
        soup = soup_of(body)
        found = (node for node in soup.descendants if isinstance(node, Tag) and node.name == body.tag)
        return without_escapes(self._text_of(next(found, soup)))

    def _key(self, kind: bytes, markup: bytes) -> bytes:
        return hashlib.sha256(self._salt + kind + markup).digest()


def _cursor(source: str, root: Element) -> str | None:
    link = selector(source).link(root)
    return link and _SESSION_ID.sub("", link).rstrip("?&;")
