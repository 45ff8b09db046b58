"""What the forums with a JSON API share: the token, numbered pages, and telling one refusal from another."""

import json
import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar
from urllib.parse import urlsplit

import msgspec
from cachetools import LRUCache

from forumwatch.forums import challenges
from forumwatch.forums.base import Forum, ForumError, Located, Page, Sent
from forumwatch.forums.html import encoding
from forumwatch.forums.http import Client, Response, join, same_site
from forumwatch.model.post import Member, Post
from forumwatch.model.settings import ForumSettings

THREADS_REMEMBERED = 2_000
QUOTED_CHARACTERS = 300
DENIED = (401, 403)
MISSING = (404, 410)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Record(Protocol):
    """A post as an API lists it."""

    @property
    def id(self) -> int | str: ...

    @property
    def thread(self) -> int | str: ...

    @property
    def position(self) -> int:
        """From 1, as the forum's links count it."""

    @property
    def visible(self) -> bool:
        """To ordinary members, whatever the bot's account may see."""


R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Listing(NamedTuple, Generic[R]):
    records: Sequence[R]
    number: int
    last: int  # the number of the last page


def decode(body: bytes, shape: type[T]) -> T | None:
    """None for anything but JSON of that shape. A file may have been saved in any encoding that Notepad offers."""
    try:
        return msgspec.convert(json.loads(encoding.decode(body).text), shape, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None


def make_post(post_id: int | str, author_id: int | str | None, author: str, text: str) -> Post:
    """User 0 is a guest. JSON can spell half a character, which no database would then store."""
    author, text = (_HALF_CHARACTER.sub("\ufffd", words) for words in (author, text))
    return Post(str(post_id), str(author_id) if author_id else None, author, text)


class ApiForum(Forum, Generic[R]):
    uses_token = True
    # Finds where the forum's own part of a link begins. Its groups are `thread`, `page`, `position` and `post`.
    links: ClassVar[re.Pattern[str]]
    token_advice: ClassVar[str]  # how to get a token that works

    def __init__(self, settings: ForumSettings) -> None:
        super().__init__(settings)
        self._client = Client(settings, lambda: self._token_headers(token) if (token := self._token()) else {})
        self._account: Member | None = None
        self._last_pages = LRUCache[str, int](THREADS_REMEMBERED)

    @abstractmethod
    def _token_headers(self, token: str) -> Mapping[str, str]: ...

    @abstractmethod
    def _whoami(self) -> Member | None:
        """Ask the forum. None if the token stands for no member."""

    @abstractmethod
    def _list(self, thread: str, number: int) -> Listing[R] | None:
        """One page. None if it may be past the end."""

    @abstractmethod
    def _saved(self, body: bytes) -> Listing[R] | None: ...

    @abstractmethod
    def _record(self, post_id: str) -> R | None:
        """None if the forum will not show it."""

    @abstractmethod
    def _posts(self, records: Sequence[R], *, live: bool) -> list[Post]:
        """More may be asked of the forum only if `live`."""

    @abstractmethod
    def _submit(self, thread: str, text: str) -> Response: ...

    @abstractmethod
    def _sent(self, body: bytes) -> Sent | None: ...

    @abstractmethod
    def _complaint(self, body: bytes) -> str:
        """What an error response says, in the forum's words."""

    @classmethod
    def root_of(cls, address: str) -> str:
        parts = urlsplit(address.strip())
        found = cls.links.search(f"{parts.path}?{parts.query}")
        folder = parts.path[: found.start()] if found else parts.path
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{folder.rstrip('/')}/"

    def thread_in(self, address: str) -> str | None:
        bare = re.fullmatch(r"\s*0*([1-9][0-9]{0,17})\s*", address)
        return bare[1] if bare else self._link(address).get("thread")

    def resolve(self, address: str) -> str:
        if thread := self.thread_in(address):
            return thread
        post_id = self._link(address).get("post")
        if post_id is None:
            example = self.thread_url("123")
            raise self._client.error("not_a_thread", f"has no thread at that address. Give one such as {example}.")
        if record := self._record(post_id):
            return str(record.thread)
        self._check_token()
        raise self._client.error("no_thread", f"shows no post {post_id} to this account. Check the link.")

    def account(self) -> Member:
        if self.settings.secret is None:
            raise self._no_token()
        self._account = self._account or self._identified()
        return self._account

    def parse_page(self, body: bytes) -> Page:
        listing = self._saved(body)
        if listing is None or not listing.records:
            raise self._unreadable(body)
        return self._page(listing, live=False)

    def read_page(self, thread: str, cursor: str | None = None) -> Page:
        return self._page(self._listing(thread, int(cursor or 1)))

    def read_last_page(self, thread: str) -> Page:
        listing = self._listing(thread, self._last_pages.get(thread, 1))
        return self._page(listing if listing.number == listing.last else self._listing(thread, listing.last))

    def read_address(self, address: str) -> Page:
        thread, link = self.resolve(address), self._link(address)
        if "post" in link:
            return self._page_reaching(thread, lambda record: str(record.id).zfill(20) >= link["post"].zfill(20))
        if "position" in link and "page" not in link:
            return self._page_reaching(thread, lambda record: record.position >= int(link["position"]))
        return self.read_page(thread, link.get("page"))

    def find_post(self, thread: str, post_id: str) -> Located | None:
        record = self._record(post_id)
        if record is None:
            self._listing(thread, 1)  # a lost token or a lost right to read gets the same answer as a deletion
        if record is None or not record.visible:
            return None
        return Located(str(record.thread), self._posts([record], live=True)[0])

    def reply(self, thread: str, text: str) -> Sent:
        self.account()  # a forum that takes a wrong token for a guest might let that guest post
        response = self._submit(thread, text)
        if response.status >= 300:
            raise self._refusal(thread, response)
        if sent := self._sent(response.body):
            return sent
        raise self._client.error("unconfirmed", "gave an unknown answer to a reply. The thread will be checked for it.")

    def _refusal(self, thread: str, response: Response) -> ForumError:
        """Refusals come in the forum's own language, so their cause is sought in the token and the thread."""
        if response.location:
            return self._client.error("refused", "redirected a reply. Set its url to the address that a browser shows.")
        if response.status in DENIED:
            self._check_token()
            refusal = self._forbidden(f"reply in thread {thread}", response)
        elif response.status in MISSING:
            return self._no_thread(thread)
        else:
            refusal = self._client.error("refused", f"refused a reply{self._quoted(response)}. Check its post limits.")
        try:
            self.check_reply(thread)
        except ForumError as cause:
            return cause if cause.code in ("locked", "forbidden", "no_thread", "wrong_password") else refusal
        return refusal

    def _link(self, address: str) -> dict[str, str]:
        url = join(self.settings.url, address)
        if not (same_site(self.settings.url, url) or same_site(url, self.settings.url)):
            return {}
        parts = urlsplit(url)
        found = self.links.search(f"{parts.path}?{parts.query}#{parts.fragment}")
        groups = found.groupdict() if found else {}
        # A pattern cannot use a name twice, so a second place for the same thing is named with a final "_".
        return {name.rstrip("_"): str(int(value)) for name, value in groups.items() if value and int(value)}

    def _listing(self, thread: str, number: int) -> Listing[R]:
        """Past the end, as after a deletion, this is the last page."""
        listing = self._list(thread, number)
        if number > 1 and (listing is None or number > listing.last):
            listing = listing or self._list(thread, 1)
            if listing and listing.last != listing.number:
                listing = self._list(thread, min(number, listing.last))
        if listing is None:
            self._check_token()
            raise self._no_thread(thread)
        if not listing.records:
            raise self._unreadable(b"")
        self._last_pages[thread] = listing.last
        return listing

    def _page_reaching(self, thread: str, reached: Callable[[R], bool]) -> Page:
        """Bisects, since page sizes are the forum's own and deletions shift posts."""
        earlier_pages = range(1, self._listing(thread, 1).last)
        before = bisect_left(earlier_pages, True, key=lambda n: any(map(reached, self._listing(thread, n).records)))
        return self._page(self._listing(thread, before + 1))

    def _page(self, listing: Listing[R], *, live: bool = True) -> Page:
        return Page(
            tuple(self._posts([record for record in listing.records if record.visible], live=live)),
            previous=str(listing.number - 1) if listing.number > 1 else None,
            next=str(listing.number + 1) if listing.number < listing.last else None,
        )

    def _ask(self, address: str, params: Mapping[str, Any] | None = None) -> Response:
        if self.settings.secret:
            self.account()  # a token that stands for no member may be answered with what guests see
        return self._client.get(address, params)

    def _get(self, address: str, shape: type[T], params: Mapping[str, Any] | None = None) -> T | None:
        """None if there is no such thing."""
        return self._decoded(self._ask(address, params), shape)

    def _get_if_allowed(self, address: str, shape: type[T], params: Mapping[str, Any] | None = None) -> T | None:
        response = self._ask(address, params)
        return None if response.status in DENIED else self._decoded(response, shape)

    def _decoded(self, response: Response, shape: type[T]) -> T | None:
        if response.status in MISSING:
            return None
        if response.status != 200:
            self._check_token()
        if response.status in DENIED:
            raise self._forbidden(f"read {urlsplit(response.url).path}", response)
        found = decode(response.body, shape) if response.status == 200 else None
        if found is None:
            raise self._unreadable(response.body, self._quoted(response))
        return found

    def _identity(self, address: str, shape: type[T]) -> T | None:
        """For `_whoami`: any refusal in JSON is the forum's own, and so is about the token."""
        response = self._client.get(address)
        if response.status != 200 and (not response.body or decode(response.body, object) is not None):
            return None
        if found := decode(response.body, shape):
            return found
        raise self._unreadable(response.body)

    def _guest_sees(self, address: str, shows_thread: Callable[[bytes], object]) -> bool:
        response = self._client.get(address, guest=True)
        if response.status == 200 and shows_thread(response.body):
            return True
        if challenges.is_challenge(response.body):
            raise self._client.error("captcha", challenges.ADVICE)
        return False

    def _token(self) -> str | None:
        return self.settings.secret.read().strip() if self.settings.secret else None

    def _check_token(self) -> None:
        if self.settings.secret:
            self._account = None
            self.account()

    def _identified(self) -> Member:
        if member := self._whoami():
            return member
        raise self._wrong_token()

    def _quoted(self, response: Response) -> str:
        words = " ".join(self._complaint(response.body).split())
        words = words.replace(token, "...") if (token := self._token()) else words
        return f" (HTTP {response.status}: {words[:QUOTED_CHARACTERS]!r})" if words else f" (HTTP {response.status})"

    def _wrong_token(self) -> ForumError:
        return self._client.error("wrong_password", f"does not take the token as a member's. {self.token_advice}")

    def _no_token(self) -> ForumError:
        return self._client.error("forbidden", f"needs a token, in token_env or token_file. {self.token_advice}")

    def _forbidden(self, action: str, response: Response | None = None) -> ForumError:
        if self.settings.secret is None:
            return self._no_token()
        quoted = self._quoted(response) if response else ""
        return self._client.error("forbidden", f"does not let the bot {action}{quoted}. Give its account that right.")

    def _locked(self, thread: str) -> ForumError:
        return self._client.error("locked", f"has thread {thread} locked. Unlock it, and waiting replies will be sent.")

    def _no_thread(self, thread: str) -> ForumError:
        return self._client.error(
            "no_thread", f"shows no thread {thread} to this account. Check its address and who may read it."
        )

    def _unreadable(self, body: bytes, quoted: str = "") -> ForumError:
        if decode(body, object) is None and challenges.is_challenge(body):
            return self._client.error("captcha", challenges.ADVICE)
        return self._client.error(
            "not_a_thread",
            f"gave something other than what {self.software}'s API gives for a thread{quoted}. "
            "Check its url and software, and try `forumwatch peek` on the thread's address.",
        )
