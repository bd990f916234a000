"""The little that hwgp's drawings need of SVG."""

from collections.abc import Iterable
from html import escape
from unicodedata import east_asian_width

CHARACTER = 7.25  # The width of one, in the font below.
_SMALLEST = 0.7  # In a page, a drawing shrinks this far to fit, and then scrolls.
INK, PAPER, BLUE, AMBER, RED, GREY = (
    "#1f2933",
    "#ffffff",
    "#2563a8",
    "#b7791f",
    "#c53030",
    "#9aa5b1",
)


def element(tag: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. Underscores in the attributes' names become hyphens."""
    values = {
        k: f"{v:.1f}" if isinstance(v, float) else escape(str(v)) for k, v in attributes.items()
    }
    pairs = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in values.items())
    return f"<{tag}{pairs}>{content}</{tag}>" if content else f"<{tag}{pairs}/>"


def label(text: str, x: float, y: float, anchor: str = "start", **attributes: object) -> str:
    """Centred on the height `y`."""
    return element("text", escape(text), x=x, y=y + 4, text_anchor=anchor, **attributes)


def text_width(text: str) -> float:
    return CHARACTER * sum(1 + (east_asian_width(character) in "WF") for character in text)


def drawing(title: str, width: float, height: float, parts: Iterable[str]) -> str:
    paper = element("rect", width="100%", height="100%", fill=PAPER)
    return element(
        "svg", "\n".join(["", element("title", escape(title)), paper, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg", width=round(width), height=round(height),
        viewBox=f"0 0 {width:.0f} {height:.0f}", role="img", fill=INK,
        style=f"max-width: 100%; min-width: {_SMALLEST * width:.0f}px; height: auto",
        font_family="ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace", font_size=12,
    ) + "\n"  # fmt: skip
