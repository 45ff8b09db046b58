import os

import pytest

from forumwatch.model.errors import ForumwatchError
from forumwatch.proofs.files import whole_file
from forumwatch.proofs.keys import GROUP_ORDER, GameKey, key_path

SECRET = 0x1234567890ABCDEF1234567890ABCDEF


def test_a_saved_key_comes_back_even_through_a_windows_editor(tmp_path):
    key, path = GameKey.generate(), key_path(tmp_path, "zombis")
    key.save(path)
    assert GameKey.load(path).public == key.public != GameKey.generate().public
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert GameKey.load(path).public == key.public


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_the_owner_can_read_a_key(tmp_path):
    path = key_path(tmp_path, "zombis")
    GameKey.generate().save(path)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_key_is_never_overwritten(tmp_path):
    GameKey(SECRET).save(tmp_path / "key")
    with pytest.raises(ForumwatchError, match="already a key"):
        GameKey.generate().save(tmp_path / "key")
    assert GameKey.load(tmp_path / "key").public == GameKey(SECRET).public


def test_printing_a_key_shows_no_secret():
    shown = f"{GameKey(SECRET)} {GameKey(SECRET)!r}"
    assert str(SECRET) not in shown
    assert f"{SECRET:x}" not in shown.lower()


@pytest.mark.parametrize("secret", [f"{SECRET:063x}", f"{0:064x}", f"{GROUP_ORDER:064x}"])
def test_a_damaged_key_file_is_refused_without_being_quoted(tmp_path, secret):
    (tmp_path / "key").write_text(f"forumwatch-secret-key-v1 {secret}\n")
    with pytest.raises(ForumwatchError, match="damaged") as error:
        GameKey.load(tmp_path / "key")
    assert secret not in str(error.value)


def test_a_missing_key_has_its_own_code(tmp_path):
    with pytest.raises(ForumwatchError) as error:
        GameKey.load(tmp_path / "key")
    assert error.value.code == "key_missing"


def test_a_games_name_cannot_lead_out_of_the_keys_folder(tmp_path):
    assert key_path(tmp_path, "../a/b").parent == tmp_path / "keys"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(OSError, match="disk full"), whole_file(tmp_path / "file") as file:
        file.write(b"new")
        raise OSError("disk full")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"old"}
