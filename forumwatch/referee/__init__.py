"""One post in, entries out: slots, roles, edits and corrections."""
