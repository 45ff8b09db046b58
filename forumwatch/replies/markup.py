"""A reply as styled text, and how a forum's markup writes it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

Style = Literal["plain", "bold", "success", "failure", "small"]


class Span(Struct, frozen=True):
    """Plain text with no line break. All of it is escaped, whoever wrote it."""

    text: str
    style: Style = "plain"
    link: str | None = None


Line = list[Span]
Block = list[Line]  # one entry's lines; blocks are set apart as paragraphs


@dataclass(frozen=True)
class Markup:
    """One forum's dialect. Reading a rendered reply back must give its plain text, line for line."""

    escape: Callable[[str], str] = str
    styles: Mapping[Style, str] = field(default_factory=dict)  # templates, such as "[b]{}[/b]"
    link: str = "{text}"  # with {url} and {text}
    line_break: str = "\n"
    paragraph_break: str = "\n\n"

    def render(self, blocks: Iterable[Block]) -> str:
        return self.paragraph_break.join(
            self.line_break.join("".join(map(self._span, line)) for line in block) for block in blocks
        )

    def _span(self, span: Span) -> str:
        text = self.styles.get(span.style, "{}").format(self.escape(span.text))
        return self.link.format(url=span.link, text=text) if span.link else text


PLAIN = Markup()
