"""Dice expressions, rolled on a source of faces, and their exact odds."""
