"""Read-only pages and the HTML report."""
