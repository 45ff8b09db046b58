"""From entries to words, and from words to a forum's markup."""
