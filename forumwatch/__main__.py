"""`python -m forumwatch`, for when the scripts folder is not on the PATH."""

from forumwatch.cli.main import main

main()
