"""Draws the comparisons with the peers as an SVG."""

import math
from html import escape

from .harness import PEERS

LEFT, DECADE, ROW, TOP = 270, 130, 30, 40


def x_of(ratio):
    return round(LEFT + DECADE * math.log10(max(ratio, 1)))


def text(x, y, content, anchor="start"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'


def draw(targets):
    rows = [(work, other / ours) for work, ours, name, other, *_ in targets if name in PEERS]
    rows.sort(key=lambda row: -row[1])
    width, bottom = LEFT + 3 * DECADE + 90, TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(LEFT, 22, "Times better than the best peer, on a log scale"),
    ]
    for ratio in (1, 10, 100, 1000):
        parts.append(f'<path d="M{x_of(ratio)} {TOP}V{bottom}" stroke="#ccc"/>')
        parts.append(text(x_of(ratio), bottom + 18, f"{ratio}x", "middle"))
    for index, (work, ratio) in enumerate(rows):
        y = TOP + ROW * index
        bar = f'x="{LEFT}" y="{y + 5}" width="{x_of(ratio) - LEFT}" height="20"'
        parts.append(f'<rect {bar} fill="#478cbf"/>')
        parts.append(text(LEFT - 8, y + 20, work.replace("`", ""), "end"))
        parts.append(
            text(x_of(ratio) + 6, y + 20, f"{ratio:.1f}x" if ratio < 10 else f"{ratio:.0f}x")
        )
    return "\n".join([*parts, "</svg>\n"])
