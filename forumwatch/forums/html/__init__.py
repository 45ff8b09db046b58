"""What every forum without an API shares: reading its pages and filling in its forms."""
