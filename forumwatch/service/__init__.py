"""The poll, the sweep and the outbox."""
