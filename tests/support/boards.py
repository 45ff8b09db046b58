"""A scripted forum that is logged in to through a form."""

from contextlib import contextmanager

from forumwatch.forums.registry import open_forum
from forumwatch.model.settings import ForumSettings, Secret
from tests.support.forums import scripted_site


@contextmanager
def scripted_board(software, folder, member_page, answers):
    """A site with the bot's `.forum`, its `.settings`, and the `.posts()` that it got.

    `.answers` maps the start of a request, such as "GET /login", to its answer or to a function that gives it. The
    longest that fits is used. Anything else gets `member_page` if it comes with a cookie.
    """

    def answer(request):
        line = f"{request.method} {request.path}"
        if fitting := [start for start in answers if line.startswith(start)]:
            found = answers[max(fitting, key=len)]
            return found(request) if callable(found) else found
        return member_page if "Cookie" in request.headers else "<p>Hola, invitado</p>"

    password = folder / "password"
    password.write_text("secreta")
    with scripted_site(answer) as site:
        site.answers = answers
        site.settings = ForumSettings(
            "taberna", software, site.url, "dados", Secret(file=password), request_gap=0, cookie_file=folder / "cookies"
        )
        site.forum = open_forum(site.settings)
        site.posts = lambda: [request for request in site.requests if request.method == "POST"]
        yield site
