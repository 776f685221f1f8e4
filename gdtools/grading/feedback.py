"""A student's feedback page: a self-contained HTML file with no scripts."""

from html import escape

from gdcourse.checking.display import NOT_TRIED, PASSED, WRONG, text_to_html
from gdcourse.exercises import Verdict

from .assignment import Assignment
from .gradebook import printable_line
from .result import NotebookResult

_STYLE = """
:root { color-scheme: light dark; }
body { font: 17px/1.5 system-ui, sans-serif; max-width: 44em; margin: 2em auto; padding: 0 1em;
  overflow-wrap: anywhere; }
h1 { font-size: 1.6em; margin-bottom: 0; }
h2 { font-size: 1.05em; margin: 0; display: flex; justify-content: space-between; gap: 1em; }
h2 span { white-space: nowrap; }
section { border-left: 4px solid #999; margin: 1.2em 0; padding: 0.2em 0 0.2em 0.9em; }
section p, ul { margin: 0.3em 0; }
.passed { border-color: #009e73; }
.wrong { border-color: #d55e00; }
pre { background: #8882; padding: 0.6em; margin: 0.5em 0 0; white-space: pre-wrap; }
pre, code { font-size: 0.88em; }
"""
_STATUS_LABELS = {PASSED: "Correct.", WRONG: "Not right.", NOT_TRIED: "Not tried."}


def page(homework: Assignment, student: str, result: NotebookResult, score: float) -> str:
    title = escape(printable_line(f"{homework.path.stem}: {student}"))
    parts = [
        _exercise_section(each, homework.points[name]) for name, each in result.verdicts.items()
    ]
    if result.notes:
        notes = "".join(f"<li>{text_to_html(printable_line(note))}</li>" for note in result.notes)
        parts.append(f"<section><h2>About your files</h2><ul>{notes}</ul></section>")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{_STYLE}</style>
<h1>{title}</h1>
<p>Your score is <strong>{score:g} out of {sum(homework.points.values()):g}</strong>.</p>
{"".join(parts)}
</html>
"""


def _exercise_section(verdict: Verdict, points: float) -> str:
    earned = f"{points * verdict.passed:g} of {points:g}"
    reason = text_to_html(printable_line(verdict.summary)) if verdict.status == WRONG else ""
    evidence = "\n".join(map(printable_line, verdict.evidence.splitlines()))
    return (
        f'<section class="{verdict.status}">'
        f"<h2>{escape(verdict.name)} <span>{earned}</span></h2>"
        f"<p><strong>{_STATUS_LABELS[verdict.status]}</strong> {reason}</p>"
        f"{f'<pre>{escape(evidence)}</pre>' if evidence else ''}</section>\n"
    )
