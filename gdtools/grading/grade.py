"""`gdcourse grade`: one score and one feedback page for each student."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Event

from nbformat import NotebookNode

from gdcourse.core.messages import abridged, counted

from ..course_files import LESSONS
from ..running import processes
from ..running.output import OutputFolder
from . import assignment, attempts, feedback, gradebook, not_tried_notes, platforms
from .assignment import Assignment
from .notebook_grader import NotebookGrader, files_beside, open_grader
from .result import NotebookResult
from .submissions import Student, StudentFinder

GRADES_FILE = "grades.csv"


def grade(
    lesson: Path,
    submissions: list[Path],
    exercises: Path | None,
    out: Path,
    timeout: float,
    every_cell: bool,
) -> int:
    homework = assignment.read(lesson, exercises)
    output = OutputFolder(out, "grade")
    if any(path.resolve().is_relative_to(out.resolve()) for path in submissions):
        raise ValueError(f"{out} holds the submissions: give --out a folder of its own")
    with TemporaryDirectory(prefix="gdcourse-", ignore_cleanup_errors=True) as temporary:
        lessons = [path.stem for path in [lesson, *LESSONS.glob("*.ipynb")]]
        teacher_files = [path.resolve() for path in filter(None, [lesson, exercises])]
        finder = StudentFinder(Path(temporary), lessons, teacher_files)
        finder.add(submissions)
        students = sorted(finder.students.values(), key=lambda student: student.name.casefold())
        if not students:
            raise ValueError(f"there is no submission in {abridged(submissions)}")
        pages = list(_page_names(students))
        # Check for conflicting files before the slow grading starts.
        output.check([GRADES_FILE, *pages, *(_upload_name(s.export) for s in students if s.export)])
        print(homework.describe(), flush=True)
        stubs = not_tried_notes.exercise_stubs([homework.lesson])
        with open_grader(homework.answer_keys, timeout, every_cell) as grader:
            results = processes.run_in_parallel(
                lambda student, stop: _grade_student(
                    student, homework, stubs, grader, temporary, stop
                ),
                students,
            )

    scores = [homework.score(result) for result in results]
    files = _csv_files(homework, students, results, scores)
    for page, student, result, score in zip(pages, students, results, scores):
        files[page] = feedback.page(homework, student.name, result, score).encode()
    output.write(files)
    if finder.shared_files:
        print(f"Taken as shared files, and not as students: {abridged(finder.shared_files)}.")
    rows_with_notes, mean = sum(bool(result.notes) for result in results), sum(scores) / len(scores)
    print(f"Marked {counted(len(students), 'student')}, with a mean score of {mean:.3g}.")
    print(f"The scores are in {out / GRADES_FILE}. Rows with a note to read: {rows_with_notes}.")
    return 0


def _grade_student(
    student: Student,
    homework: Assignment,
    stubs: not_tried_notes.Stubs,
    grader: NotebookGrader,
    workspace: str,
    stop: Event,
) -> NotebookResult:
    names = list(homework.points)

    def grade_notebook(notebook: NotebookNode, folder: Path) -> NotebookResult:
        files = homework.files | files_beside(notebook, folder)
        result = grader.grade(notebook, names, files, stop)
        return grader.add_not_tried_notes(result, notebook, stubs)

    student_folder = mkdtemp(dir=workspace)
    try:
        return attempts.grade_latest(student, names, Path(student_folder), grade_notebook)
    except Exception as error:  # one student's files must not stop the grading of the others
        return NotebookResult.all_not_tried(names, f"could not be marked: {type(error).__name__}")
    finally:
        shutil.rmtree(student_folder, ignore_errors=True)


def _csv_files(
    homework: Assignment,
    students: list[Student],
    results: list[NotebookResult],
    scores: list[float],
) -> dict[str, bytes]:
    name_counts = Counter(student.name for student in students)
    rows = [["student", "score", *homework.points, "notes"]]
    uploads: dict[str, list[tuple[platforms.ExportName, str]]] = {}
    for student, result, score in zip(students, results, scores):
        name, export = student.name, student.export
        if export:
            name += f" ({export.id})" * (name_counts[name] > 1)
            uploads.setdefault(export.platform, []).append((export, f"{score:g}"))
        statuses = [verdict.status for verdict in result.verdicts.values()]
        rows.append([name, f"{score:g}", *statuses, gradebook.notes_of(result)])
    files = {GRADES_FILE: gradebook.encode(rows)}
    for platform, scored in uploads.items():
        rows = platforms.upload_rows(platform, homework.path.stem, scored)
        files[_upload_name(scored[0][0])] = gradebook.encode(rows)
    return files


def _upload_name(export: platforms.ExportName) -> str:
    return f"upload-to-{export.platform}.csv"


def _page_names(students: list[Student]) -> Iterator[str]:
    """Yield unique feedback file names that are valid on every OS and that the platform matches."""
    taken: Counter[str] = Counter()
    for student in students:
        name = f"{student.export.prefix}_feedback" if student.export else student.name[:60]
        name = re.sub(r'[<>:"/\\|?*]|^\.', "_", gradebook.printable_line(name))
        name += "_" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name))
        while taken[name.casefold()]:
            name += "_"
        taken[name.casefold()] += 1
        yield f"feedback/{name}.html"
