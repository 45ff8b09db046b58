"""A game's key. It is made once, with the game's first announcement, and never again without `resume`."""

from forumwatch.ledger.tables import GameRow
from forumwatch.model.errors import ForumwatchError
from forumwatch.proofs.keys import GameKey, key_path
from forumwatch.service.troubles import log
from forumwatch.service.watch import Paused, Watch


def key_on_disk(watch: Watch) -> GameKey | None:
    try:
        return GameKey.load(key_path(watch.settings.data_dir, watch.game.name))
    except ForumwatchError as error:
        if error.code == "key_missing":
            return None
        advice = "If there is none, move the file away, and the game can go on with a new key."
        raise ForumwatchError(error.code, f"{error} {advice}") from None


def new_key(watch: Watch) -> GameKey:
    """The file is written before the ledger names the key, so a crash in between loses nothing."""
    path = key_path(watch.settings.data_dir, watch.game.name)
    key = GameKey.generate()
    key.save(path)
    log.info("%s: made the game's key, %s. Keep a copy with `forumwatch backup`.", watch.game.name, path)
    return key


def checked_key(watch: Watch) -> GameKey | None:
    """None for a game that has not started. Raises Paused; a pause for the key ends once the right file is back."""
    with watch.read() as book:
        game = book.game
    if game.pause == "ledger":
        raise Paused(game.pause_message or "")
    if game.public_key is None:
        return None
    key, message = _key_or_complaint(watch, game)
    if message != game.pause_message:
        with watch.write() as book:
            book.game.pause, book.game.pause_message = message and "key", message
    if message:
        raise Paused(message)
    return key


def _key_or_complaint(watch: Watch, game: GameRow) -> tuple[GameKey | None, str | None]:
    path = key_path(watch.settings.data_dir, game.name)
    try:
        key = GameKey.load(path)
    except ForumwatchError as error:
        cause = str(error)
    else:
        if key.public == game.public_key:
            return key, None
        cause = f"The key in {path} is not this game's. Put the right one back from a backup."
    return None, f"The game is paused. {cause} If the key is lost, go on with `forumwatch resume {game.name}`."
