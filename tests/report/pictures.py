"""What a report's plots/ holds."""
import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
RED = "#c62828"


def picture(folder, name):
    return ElementTree.parse(folder / "plots" / f"{name}.svg").getroot()


def texts(folder, name):
    return ["".join(text.itertext()).replace("\u2060", "").strip()
            for text in picture(folder, name).iter(f"{SVG}text")]


def data(folder, name):
    rows = (line.split("#")[0].split()
            for line in (folder / "plots" / f"{name}.dat").read_text().splitlines())
    return [row for row in rows if row]


def colours_by_name(folder, name):
    """Of each series with a legend entry or a panel, as the script gives it: "#rrggbb"."""
    script = (folder / "plots" / f"{name}.gp").read_text()
    in_legend = re.findall(r"""color '(#\w+)' title "(.*)\"""", script)
    in_panels = re.findall(r"""set label 11 "(.*?)".*?linecolor '(#\w+)'\n""", script, re.DOTALL)
    return {label: colour for colour, label in in_legend} | dict(in_panels)


def as_rgb(colour):
    return "rgb({}, {}, {})".format(*bytes.fromhex(colour[1:]))
