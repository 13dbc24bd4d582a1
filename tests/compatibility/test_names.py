"""The names of every release must stay."""
import pytest

from compatibility import names


@pytest.mark.once
def test_no_name_is_gone():
    lists = sorted(names.STORED.parent.glob("*/names.txt"))
    assert len(lists) >= 3
    current = names.current()
    for path in lists:
        released = names.parse(path.read_text())
        assert len(released) > 500 and sorted(released - current) == [], path
