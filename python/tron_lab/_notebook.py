"""Tables and pictures as the HTML that a notebook shows."""

import base64
import math
from collections.abc import Iterable
from html import escape

from ._tables import Table


def svg_image(svg: str, title: str) -> str:
    # As an image, its styles cannot reach the rest of the notebook.
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img alt="{escape(title)}" style="display: inline; max-width: 100%" src="{source}">'


def html_table(table: Table, columns: Iterable[str]) -> str:
    """Those of `columns` that the table has."""
    shown = {name: table[name] for name in columns if name in table}
    rows = [html_row("th", shown), *(html_row("td", row) for row in zip(*shown.values(), strict=True))]
    return f"<table>{''.join(rows)}</table>"


def html_row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell_text(cell))}</{tag}>" for cell in cells) + "</tr>"


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.4g}"
    return str(cell)
