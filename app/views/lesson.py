"""The band that leads through a lesson, and the list to choose one from."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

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


def current(state: State) -> tuple[Lesson, Step] | None:
    lesson = library()[0].get(state.display.lesson) if state.display.lesson else None
    return (
        (lesson, lesson.steps[state.display.step - 1])
        if lesson and state.display.step <= len(lesson.steps)
        else None
    )


class LessonBand(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.watch = state, ""
        self._place: tuple[str, int, str] | None = None
        self._sheet = Sheet(css_classes=["lesson"])
        self._sheet.listen(self._pressed)

    def __panel__(self) -> Sheet:
        return self._sheet

    def refresh(self) -> None:
        display = self._state.display
        if self._place == (place := (display.lesson, display.step, display.answer)):
            return
        self._place, found, leave = (
            place,
            current(self._state),
            button("×", "leave", title="Leave the lesson"),
        )
        if not found:
            self.watch, self._sheet.html = (
                "",
                f'<div class="step"><p>This server has no such lesson or step.</p>{leave}</div>',
            )
            return
        (lesson, step), waiting = found, bool(found[1].predict) and display.answer == "hidden"
        last = display.step == len(lesson.steps)
        left, right = step.text, ""
        if waiting:
            right = f"<h3>Predict</h3>{step.predict}"
        elif step.answer:
            left, right = step.predict, f"<h3>Answer</h3>{step.answer}"
        forward = (
            button("Reveal", "reveal")
            if waiting
            else button("Finish", "leave")
            if last
            else button("Next", "next")
        )
        back = button("Back", "back") * (display.step > 1)
        place_in_words = f"{escape(lesson.title)}, step {display.step} of {len(lesson.steps)}"
        self.watch = step.watch
        self._sheet.html = (
            f'<div class="step"><section><h2>{escape(step.title)} <small>{place_in_words}</small></h2>'
            f'{left}</section><section aria-live="polite">{right}</section>'
            f'<nav aria-label="Lesson"><span class="primary">{forward}</span>{back}</nav>{leave}</div>'
        )

    def _pressed(self, message: Message) -> None:
        state, found, action = self._state, current(self._state), message["action"]
        if action == "leave" or not found:
            state.change(lesson="", step=1, answer="hidden")
            return
        number = state.display.step + {"next": 1, "back": -1, "reveal": 0}[action]
        if 1 <= number <= len(found[0].steps):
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
        name = message["action"].removeprefix("start ")
        go_to(self._state, name, library()[0][name], 1)
        self._changed(False)
