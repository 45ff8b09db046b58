"""From a post's text and a vocabulary to commands, or mistakes."""
