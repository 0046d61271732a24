import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes or objects as a file, and gives its path."""

    def save(content, name="dump.json"):
        if not isinstance(content, str | bytes):
            content = json.dumps({"apiVersion": "v1", "kind": "List", "items": content})
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
