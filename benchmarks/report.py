"""The benchmark's results as a table, and as a chart."""

from html import escape
from typing import NamedTuple

HEADING = "| Measure | narrator | Beside | Target | Met |\n|---|---|---|---|---|"


class Row(NamedTuple):
    measure: str
    ours: str
    beside: str = ""
    target: str = ""
    is_met: bool | None = None
    bars: tuple[float, float, str] | None = None  # narrator's figure, stackvox's, and the unit

    def __str__(self):
        verdict = "" if self.is_met is None else "yes" if self.is_met else "**no**"
        return f"| {self.measure} | {self.ours} | {self.beside} | {self.target} | {verdict} |"


def amount(value, unit):
    return f"{value:,.{2 if unit == 's' else 0}f} {unit}"


def against_stackvox(measure, ours, theirs, unit, share, target):
    """Met if ours is at most `share` of theirs."""
    ratio = f"{theirs / ours:.1f} times sooner" if unit == "ms" else f"{ours / theirs:.0%}"
    figures = f"{amount(ours, unit)} ({ratio})", f"stackvox: {amount(theirs, unit)}"
    return Row(measure, *figures, target, ours <= share * theirs, (ours, theirs, unit))


def chart(rows):
    """An SVG with a pair of bars for each row that has them."""
    charted = [row for row in rows if row.bars]
    shapes = []
    for index, row in enumerate(charted):
        *values, unit = row.bars
        top = 28 + 84 * index
        shapes.append(f'<text x="16" y="{top}" font-weight="bold">{escape(row.measure)}</text>')
        for name, value, colour, y in zip(
            ("narrator", "stackvox"), values, ("#1f6feb", "#9aa4af"), (top + 10, top + 34), strict=True
        ):
            width = 440 * value / max(values)
            shapes += [
                f'<text x="16" y="{y + 15}">{name}</text>',
                f'<rect x="90" y="{y}" width="{width:.0f}" height="20" fill="{colour}"/>',
                f'<text x="{98 + width:.0f}" y="{y + 15}">{amount(value, unit)}</text>',
            ]
    size = f'width="640" height="{16 + 84 * len(charted)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
