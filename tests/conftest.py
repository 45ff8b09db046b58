import pytest

pytest_plugins = ["tests.support.postgres"]


@pytest.fixture(scope="session")
def machina(tmp_path_factory):
    """One real forum for each test process. Tests keep apart by using topics of their own."""
    from tests.support.machina import Machina

    with Machina(tmp_path_factory.mktemp("machina")) as forum:
        yield forum


@pytest.fixture
def topic(machina):
    """A new public topic, with one post by the master."""
    return machina.new_topic()
