"""The names of every release must stay."""
import pytest

from compatibility import names
from support import run

# Their commands had no use for these, and no longer list them. A script may still give them.
UNLISTED = {("shapes options", "--baseline"), *(("init options", option) for option in [
    "--format", "--table", "--output-dir", "-o", "--baseline", "--fail-on"])}


def test_options_that_are_no_longer_listed_are_still_parsed():
    for group, option in UNLISTED:
        assert "Usage" in run(group.split()[0], option, "x", "--help").stdout


@pytest.mark.once
def test_no_name_is_gone():
    lists = sorted(names.STORED.parent.glob("*/names.txt"))
    assert len(lists) >= 3
    current = names.current() | UNLISTED
    for path in lists:
        released = names.parse(path.read_text())
        assert len(released) > 500 and sorted(released - current) == [], path
