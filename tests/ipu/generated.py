"""Generated reports. The generator is in bench/, which needs it too."""
import sqlite3
import sys
from contextlib import closing

from support import ROOT

sys.path.append(str(ROOT / "bench"))

import ipu_files as files  # noqa: E402
from ipu_design import Design  # noqa: E402

__all__ = ["Design", "EXAMPLES", "change", "files", "pick", "report_in"]

EXAMPLES = ROOT / "docs" / "examples" / "ipu"


def change(database, script, *parameters):
    with closing(sqlite3.connect(database)) as connection:
        if parameters:
            connection.execute(script, parameters)
        else:
            connection.executescript(script)
        connection.commit()


def report_in(folder, script="", **design):
    """Writes a report, changes its profile with SQL, and gives its folder."""
    files.write_report(Design(**design), folder)
    change(folder / "profile.pop", script)
    return folder


def pick(row, *columns):
    return tuple(row[column] for column in columns)
