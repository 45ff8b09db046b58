"""Fills an empty database with the accounts, the forums and their permissions. Needs Django to be set up."""

from django.contrib.auth.models import User
from django.core.management import call_command
from machina.apps.forum.models import Forum
from machina.apps.forum_permission.models import ForumPermission, UserForumPermission

from forumwatch.demo import accounts

READING = ("can_see_forum", "can_read_forum")


def seed() -> None:
    call_command("migrate", run_syncdb=True, verbosity=0)
    users = {
        name: User.objects.create_user(
            name, password=accounts.PASSWORD, id=int(user_id), is_superuser=name == accounts.MASTER
        )
        for name, user_id in accounts.USER_IDS.items()
    }
    forums = {
        forum_id: Forum.objects.create(name=name, type=Forum.FORUM_POST)
        for forum_id, name in accounts.FORUM_NAMES.items()
    }
    _permit(READING, True, anonymous_user=True, forum=forums[accounts.PUBLIC])
    _permit(READING, False, authenticated_user=True, forum=forums[accounts.MASTERS])
    _permit(READING, True, user=users[accounts.BOT], forum=forums[accounts.MASTERS])
    _permit(("can_post_without_approval",), False, user=users[accounts.NEWCOMER], forum=forums[accounts.PUBLIC])


def _permit(codenames: tuple[str, ...], allowed: bool, **scope: object) -> None:
    for permission in ForumPermission.objects.filter(codename__in=codenames):
        UserForumPermission.objects.create(permission=permission, has_perm=allowed, **scope)
