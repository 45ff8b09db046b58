"""A real django-machina forum on loopback, with a game in progress."""
