"""What the forums with a JSON API share."""
