"""A class's votes as a table."""

import csv
import io
from collections import Counter

from ..figures.files import as_text
from ..session.lessons import library


def as_csv(votes: Counter[tuple[str, int]]) -> bytes:
    """One row for each choice of each question that got a vote."""
    asked = {question for question, _ in votes}
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["lesson", "step", "title", "choice", "right", "votes"])
    for name, lesson in library().lessons.items():
        for number, step in enumerate(lesson.steps, start=1):
            question = f"{name} {number}"
            for place, choice in enumerate(step.choices if question in asked else ()):
                where = as_text(lesson.title), number, as_text(step.title)
                verdict = "yes" if choice.is_right else "no"
                writer.writerow([*where, as_text(choice.source), verdict, votes[question, place]])
    return out.getvalue().encode("utf-8-sig")
