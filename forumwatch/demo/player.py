"""A person at the local forum, who uses its pages and forms as a browser would."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup, Tag

from forumwatch.demo import accounts
from forumwatch.model.errors import ForumwatchError

TIMEOUT = 60


@dataclass(frozen=True)
class Topic:
    id: str
    url: str


@dataclass(frozen=True)
class SeenPost:
    id: str
    author: str
    body: Tag

    @property
    def text(self) -> str:
        """What a reader sees, quotes included."""
        return self.body.get_text().strip()


class Player:
    def __init__(self, forum_url: str, name: str) -> None:
        self.name = name
        self.id = accounts.USER_IDS[name]
        self._forum_url = forum_url
        self._session = requests.Session()
        self._session.trust_env = False  # a proxy could not reach loopback
        self._session.headers["Connection"] = "close"  # the forum may be restarted between two requests
        self.submit("accounts/login/", username=name, password=accounts.PASSWORD)

    def start_topic(self, subject: str, text: str, forum: int = accounts.PUBLIC) -> Topic:
        landing = self.submit(f"forum/x-{forum}/topic/create/", subject=subject, content=text, topic_type="0")
        url = urljoin(self._forum_url, landing).partition("?")[0]
        return Topic(_number(r"-(\d+)/$", url), url)

    def post(self, topic: Topic, text: str) -> str:
        """Reply, and give the new post's id."""
        return _number(r"\?post=(\d+)", self.submit(f"{topic.url}post/create/", content=text))

    def edit(self, topic: Topic, post_id: str, text: str) -> None:
        self.submit(f"{topic.url}{post_id}/post/update/", content=text)

    def read(self, topic: Topic) -> list[SeenPost]:
        """Every post on every page."""
        posts: list[SeenPost] = []
        number = 1
        while True:
            page = self.open(f"{topic.url}?page={number}")
            posts += [_seen(post) for post in page.select("div.post[id]")]
            number += 1
            if not page.select_one(f'.pagination a[href$="page={number}"]'):
                return posts

    def open(self, address: str) -> BeautifulSoup:
        response = self._session.get(urljoin(self._forum_url, address), timeout=TIMEOUT)
        response.raise_for_status()
        return BeautifulSoup(response.text, "lxml")

    def submit(self, address: str, **typed: str) -> str:
        """Fill in the form at an address, leaving its other fields as they come, and give where the forum leads."""
        boxes = self.open(address).select(
            'form[method="post" i] input[name][value]:is([type=hidden], [type=text], [checked])'
        )
        fields = {str(box["name"]): str(box["value"]) for box in boxes} | typed
        response = self._session.post(urljoin(self._forum_url, address), fields, allow_redirects=False, timeout=TIMEOUT)
        if not response.is_redirect:
            raise ForumwatchError("demo_forum", f"The forum refused {self.name}'s form at {address}.")
        return response.headers["Location"]


def _number(pattern: str, address: str) -> str:
    found = re.search(pattern, address)
    if found is None:
        raise ForumwatchError("demo_forum", f"The forum took the post, but does not show it at {address}.")
    return found[1]


def _seen(post: Tag) -> SeenPost:
    author = post.select(".post-sidebar .username")[0].get_text(strip=True)
    return SeenPost(str(post["id"]), author, post.select(".post-content")[0])
