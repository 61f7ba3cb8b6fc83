"""The speed ratios as an SVG bar chart."""

from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW, BOTTOM = 720, 90, 84, 84, 32, 20
INK, GREY, BLUE = "#1f2328", "#656d76", "#2f6fb5"


def label(x: float, y: float, words: str, anchor: str = "start", colour: str = INK, size: int = 14) -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">'
            f"{escape(words)}</text>")


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def draw(ratios: dict[str, float], target: float, caption: str) -> str:
    title = "Type legalization: times faster than LLVM 22"
    scale = (WIDTH - LEFT - RIGHT) / max(target, *ratios.values())
    height = TOP + ROW * len(ratios) + BOTTOM
    shapes = [box(0, 0, WIDTH, height, "white"), label(16, 28, title, size=17),
              label(16, 48, caption, "start", GREY, 12)]
    for ratio, words in ((1, "LLVM"), (target, f"target: geomean {target:g}×")):
        x = LEFT + ratio * scale
        shapes += [box(x, TOP - 6, 1, ROW * len(ratios) + 10, GREY), label(x, TOP - 11, words, "middle", GREY, 12)]
    for row, (name, ratio) in enumerate(ratios.items()):
        y, end = TOP + row * ROW, LEFT + ratio * scale
        shapes += [label(LEFT - 10, y + 21, name, "end"),
                   box(end, y + 5, 52, ROW - 10, "white"),  # keeps the lines out of the figure
                   box(LEFT, y + 5, end - LEFT, ROW - 10, GREY if name == "legal" else BLUE),
                   label(end + 6, y + 21, f"{ratio:.1f}×")]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
                      f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">',
                      f"<title>{title}</title>", *shapes, "</svg>\n"])
