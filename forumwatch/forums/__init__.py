"""One module for each forum software, over one polite HTTP client."""
