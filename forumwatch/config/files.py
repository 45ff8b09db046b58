"""YAML files other than the configuration."""

from pathlib import Path
from typing import Any

from forumwatch.config.document import Document


def read_yaml(path: Path) -> Any:
    return Document.read(path).data
