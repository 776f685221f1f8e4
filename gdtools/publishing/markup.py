"""Render Jupyter's Markdown and Python code as HTML, and extract the text from HTML."""

import re
from copy import copy
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# Anything else that looks like a tag, as in `x<y and y>0`, is escaped as text.
_HTML_TAG = re.compile(
    r"<!--|</?(a|abbr|audio|b|blockquote|br|caption|center|cite|code|d[dlt]|del|details|div|em"
    r"|figcaption|figure|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|q|s|small|source|span|strong"
    r"|su[bp]|summary|table|tbody|t[dhrt]|tfoot|thead|track|u|ul|video)"
    r"((\s+(open|controls))?\s*/?>|\s[^>]*=)",
    re.IGNORECASE,
)
# JupyterLab parses formulas before tables and lists, but nbconvert parses them after. So Markdown
# symbols in formulas are replaced by private-use characters during parsing.
_FORMULA = re.compile(r"(`+).+?\1|\\\$|(?P<tex>\$\$(?s:\\.|[^\\])+?\$\$|\$(?:\\.|[^$\\\n])+\$)")
_PLACEHOLDERS = {
    symbol: chr(0x10FF00 + number) for number, symbol in enumerate([*"|+-*=", r"\\", r"\$"])
}
_RESTORE_SYMBOLS = {ord(placeholder): symbol for symbol, placeholder in _PLACEHOLDERS.items()}
_SUBSCRIPTS_AND_SUPERSCRIPTS = {f"_{a}": b for a, b in zip("0123456789ijkmnt", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙₜ")}
_SUBSCRIPTS_AND_SUPERSCRIPTS |= {f"^{a}": b for a, b in zip("23⊤kmnt", "²³ᵀᵏᵐⁿᵗ")}


class _Renderer(IPythonRenderer):
    """nbconvert's renderer, changed to put each formula's TeX in a span of class `math`."""

    def inline_math(self, body: str) -> str:
        return f'<span class="math">{escape(body)}</span>'

    def block_math(self, body: str) -> str:
        return f'<span class="math display">{escape(body)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_code(self, code: str, info: str | None = None) -> str:
        if (info or "").strip().lower() in ("python", "python3", "py"):
            return python(code.translate(_RESTORE_SYMBOLS))
        return super().block_code(code)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return super(IPythonRenderer, self).image(text, url, title)  # `Site` resolves attachments

    def inline_html(self, html: str) -> str:
        return html if _HTML_TAG.match(html) else escape(html)

    def block_html(self, html: str) -> str:
        parts = re.split(r"(?is)(<pre\b.*?</pre>)", html)
        for index, part in enumerate(parts):
            if index % 2:
                parts[index] = re.sub("<[^<>]*>?", lambda tag: self.inline_html(tag[0]), part)
            else:
                tokens = _PARSER.inline(part, {"ref_links": {}})
                parts[index] = self.render_tokens(tokens, _PARSER.block.state_cls())
        return "".join(parts)


_PARSER = MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True))


def markdown(source: str) -> str:
    return _PARSER.render(_FORMULA.sub(_protect_formula, source)).translate(_RESTORE_SYMBOLS)


def _protect_formula(found: re.Match[str]) -> str:
    text = found[0]
    for symbol, placeholder in _PLACEHOLDERS.items() if found["tex"] else []:
        text = text.replace(symbol, placeholder)
    return text


def python(source: str) -> Markup:
    spans = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code"><code>{spans.rstrip()}</code></pre>')


def soup(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def element_text(tag: Any) -> str:
    """Return an element's text on one line, with its TeX formulas converted to Unicode."""
    tag = copy(tag)
    for formula in tag.select(".math"):
        formula.replace_with(_tex_to_unicode(formula.text))
    return " ".join(tag.text.split())


def _tex_to_unicode(tex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text  # needs the optional teach extra

    converter = LatexNodes2Text(strict_latex_spaces="based-on-source")
    text = converter.latex_to_text(re.sub(r"\\[dt]frac", r"\\frac", tex))
    return re.sub(
        r"[_^].(?!\d)", lambda pair: _SUBSCRIPTS_AND_SUPERSCRIPTS.get(pair[0], pair[0]), text
    )
