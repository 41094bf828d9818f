"""The band that leads through a lesson, and the list to choose one from."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from itertools import pairwise

import panel as pn

from ..components import Message, Sheet
from ..lessons import Lesson, Step, library
from ..markup import button
from ..state import State
from .page import Page

KEPT = ("theme", "mode", "hide", "lock")  # of the display; a step sets all the rest


def go_to(state: State, name: str, lesson: Lesson, number: int, revealed: bool = False) -> None:
    setup, problems = lesson.steps[number - 1].setup(revealed)
    kept = {key: getattr(state.display, key) for key in KEPT}
    display = setup.display.changed(
        lesson=name, step=number, answer="shown" if revealed else "hidden", **kept
    )
    state.become(replace(setup, display=display), *problems)


def start(state: State, name: str = "") -> None:
    """Open the lesson of this name, or the first."""
    lessons = library()[0]
    name = name or next(iter(lessons))
    go_to(state, name, lessons[name], 1)


def current(state: State) -> tuple[Lesson, Step] | None:
    lesson = library()[0].get(state.display.lesson) if state.display.lesson else None
    return (
        (lesson, lesson.steps[state.display.step - 1])
        if lesson and state.display.step <= len(lesson.steps)
        else None
    )


def on_view(state: State) -> Step | None:
    """The current step, unless its learner has moved to another tab."""
    step = found[1] if (found := current(state)) else None
    setup = step and step.setup(state.display.answer == "shown")[0]
    return step if setup and setup.display.view == state.display.view else None


class LessonBand(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._sheet = Sheet(css_classes=["lesson"])
        self._sheet.listen(self._pressed)

    def __panel__(self) -> Sheet:
        return self._sheet

    def refresh(self) -> None:
        display, found = self._state.display, current(self._state)
        leave = button("×", "leave", title="Leave the lesson")
        if not found:
            self._sheet.html = (
                f'<div class="step"><p>This server has no such lesson or step.</p>{leave}</div>'
            )
            return
        (lesson, step), revealed = found, display.answer == "shown"
        question = f"<h3>Predict</h3>{step.predict}" * bool(step.predict)
        answer = f"<h3>Answer</h3>{step.answer}" * bool(step.answer and revealed)
        if step.predict and not revealed:
            label, action = "Reveal", "reveal"
        elif display.step < len(lesson.steps):
            label, action = "Next", "next"
        else:
            label, action = ("Next lesson", "onward") if _following(display.lesson) else ("Finish", "leave")
        forward = button(label, action, focus=f"{display.lesson} {display.step} {display.answer}")
        back = button("Back", "back") * (display.step > 1 or revealed)
        place = f"{escape(lesson.title)}, step&nbsp;{display.step}&nbsp;of&nbsp;{len(lesson.steps)}"
        self._sheet.html = (
            f'<div class="step {display.answer}">'
            f"<section><h2>{escape(step.title)} <small>{place}</small></h2>{step.text}</section>"
            f'<section aria-live="polite"><div>{question}</div><div>{answer}</div></section>'
            f'<nav aria-label="Lesson"><span class="primary">{forward}</span>{back}</nav>{leave}</div>'
        )

    def _pressed(self, message: Message) -> None:
        state, found, action = self._state, current(self._state), message["action"]
        if action == "leave" or not found:
            state.change(lesson="", step=1, answer="hidden", pinned=None)
        elif action == "onward":
            start(state, _following(state.display.lesson))
        else:
            steps = {"next": 1, "back": 0 if state.display.answer == "shown" else -1, "reveal": 0}[action]
            if 1 <= (number := state.display.step + steps) <= len(found[0].steps):
                go_to(state, state.display.lesson, found[0], number, action == "reveal")


class LessonList:
    title = "Lessons"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._state, self._changed = page.state, changed

    def html(self) -> str:
        lessons, faults = library()
        items = "".join(
            f"<li>{button(escape(lesson.title), f'start {name}')}</li>" for name, lesson in lessons.items()
        )
        problems = "".join(f'<p class="warning">{escape(fault)}</p>' for fault in faults)
        return (
            "<p>Each takes about five minutes. It sets the controls; you predict what happens.</p><ol"
            f' class="lessons">{items}</ol>{problems}'
        )

    def received(self, message: Message) -> None:
        start(self._state, message["action"].removeprefix("start "))
        self._changed(False)


def _following(name: str) -> str:
    return dict(pairwise(library()[0])).get(name, "")
