"""A dice referee for role-playing games played by forum post."""
