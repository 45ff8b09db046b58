import pytest

from tests.support.games import LiveGame, MemoryGame


@pytest.fixture
def live(machina, topic, tmp_path):
    """A game on the real forum, already announced."""
    game = LiveGame(machina, tmp_path, topic)
    game.run()
    return game


@pytest.fixture
def new_game(tmp_path):
    """Starts a game on a forum in memory."""
    games = []

    def start(**settings):
        games.append(game := MemoryGame(tmp_path, **settings))
        assert game.poll()
        return game

    yield start
    for game in games:
        game.close()


@pytest.fixture
def game(new_game):
    return new_game()
