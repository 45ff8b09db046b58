"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("forum", TEXT, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("last_seq", sa.BigInteger, nullable=False),
        sa.Column("last_number", sa.BigInteger, nullable=False),
        sa.Column("last_alert", sa.BigInteger, nullable=False),
        sa.Column("last_finding", sa.BigInteger, nullable=False),
        sa.Column("public_key", sa.LargeBinary),
        sa.Column("length", sa.BigInteger, nullable=False),
        sa.Column("head", sa.LargeBinary, nullable=False),
        sa.Column("pause", TEXT),
        sa.Column("pause_message", TEXT),
    )
    op.create_table(
        "chains",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("first_seq", sa.BigInteger, primary_key=True),
        sa.Column("public_key", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "entries",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("head", sa.LargeBinary, nullable=False),
        sa.Column("last_number", sa.BigInteger, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("hidden", sa.LargeBinary),
        sa.Column("salt", sa.LargeBinary),
        sa.Column("revealed", sa.Boolean, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("forum", TEXT, nullable=False),
        sa.Column("thread", TEXT),
        sa.Column("post_id", TEXT),
        sa.Column("slot", sa.BigInteger),
        sa.Column("number", sa.BigInteger),
        sa.Column("revises", sa.BigInteger),
        sa.Column("author_id", TEXT),
        sa.Column("player", TEXT),
        sa.Column("actor", TEXT),
        sa.Column("actor_sealed", sa.Boolean, nullable=False),
        sa.Column("attempt", TEXT),
        sa.Column("place", sa.BigInteger),
        sa.UniqueConstraint("game", "number", name="one_roll_a_number"),
        sa.UniqueConstraint("forum", "post_id", "slot", name="one_roll_a_slot"),
        sa.Index("entries_by_actor", "game", "actor", "number"),
        sa.Index("entries_by_attempt", "game", "attempt", "place", "seq"),
        sa.Index("entries_by_author", "game", "author_id", "number"),
        sa.Index("entries_by_player", "game", "player", "author_id"),
        sa.Index("entries_by_post", "game", "post_id", "seq"),
        sa.Index("entries_by_revised", "game", "revises", "seq"),
        sa.Index("entries_by_thread", "game", "thread", "number"),
    )
    op.create_table(
        "facts",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("key", TEXT, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
        sa.Column("secret", sa.Boolean, nullable=False),
    )
    op.create_table(
        "writes",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("key", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
    )
    op.create_table(
        "texts",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("post_id", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
        sa.Column("text", TEXT, nullable=False),
    )
    op.create_table(
        "findings",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
        sa.Column("subject", TEXT, nullable=False),
        sa.Column("alert", sa.BigInteger),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("level", TEXT, nullable=False),
        sa.Column("entry", sa.BigInteger),
        sa.Column("post_id", TEXT),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("game", "subject", name="one_finding_a_subject"),
        sa.UniqueConstraint("game", "alert", name="one_finding_an_alert"),
        sa.Index("findings_by_entry", "game", "entry", "seq"),
        sa.Index("findings_by_level", "game", "level", "seq"),
        sa.Index("findings_by_post", "game", "post_id", "seq"),
    )
    op.create_table(
        "forums",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("feed", sa.LargeBinary, nullable=False),
        sa.Column("feed_at", sa.Double, nullable=False),
        sa.Column("swept_at", sa.Double, nullable=False),
        sa.Column("hold_until", sa.Double, nullable=False),
    )
    op.create_table(
        "threads",
        sa.Column("forum", TEXT, primary_key=True),
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("address", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("start", sa.BigInteger),
        sa.Column("last_post", sa.BigInteger, nullable=False),
        sa.Column("active_at", sa.Double, nullable=False),
        sa.Column("polled_at", sa.Double, nullable=False),
        sa.Column("failing_since", sa.Double, nullable=False),
        sa.Column("error", TEXT),
        sa.Column("sweep_due", sa.Double, nullable=False),
        sa.Column("sweep_cursor", TEXT),
        sa.Column("swept_to", sa.BigInteger, nullable=False),
        sa.Column("sweep_tries", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "posts",
        sa.Column("forum", TEXT, primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("thread", TEXT, nullable=False),
        sa.Column("author_id", TEXT),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("player", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("brackets", sa.LargeBinary, nullable=False),
        sa.Column("text", TEXT),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.Column("gone", sa.Boolean, nullable=False),
        sa.Column("stranger", sa.LargeBinary),
        sa.Column("overdue", sa.Boolean, nullable=False),
        sa.Index("posts_by_author", "forum", "thread", "author_id"),
        sa.Index("posts_by_name", "game", "player", "id"),
        sa.Index("posts_by_overdue", "game", "overdue", "id"),
        sa.Index("posts_by_role", "game", "role", "id"),
        sa.Index("posts_by_thread", "forum", "thread", "id"),
    )
    op.create_table(
        "unsaid",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("thread", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
    )
    op.create_table(
        "replies",
        sa.Column("game", TEXT, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
        sa.Column("thread", TEXT, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("numbers", sa.LargeBinary, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("plain", TEXT, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("follows", sa.BigInteger, nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("doubts", sa.BigInteger, nullable=False),
        sa.Column("retry_at", sa.Double, nullable=False),
        sa.Column("trouble", TEXT),
        sa.Column("error", TEXT),
        sa.Column("arrived", sa.Boolean, nullable=False),
        sa.Column("post_id", sa.BigInteger),
        sa.Column("shown", TEXT),
        sa.Index("replies_by_arrival", "game", "arrived", "seq"),
        sa.Index("replies_by_post", "game", "post_id", "seq"),
    )
