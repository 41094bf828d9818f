"""The band that leads through a lesson, and the list to choose one from."""

from collections.abc import Callable

import panel as pn

from ..markup import Markup, button, html
from ..session import course
from ..session.lessons import library
from ..session.state import State
from .components import Message, Sheet
from .page import Page

LEAVE = button("×", "leave", name="Leave the lesson")


class LessonBand(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._sheet = Sheet(css_classes=["lesson"])
        self._sheet.listen(self._pressed)

    def __panel__(self) -> Sheet:
        return self._sheet

    def refresh(self) -> None:
        display = self._state.display
        here = course.place(self._state.setup)
        if not here:
            self._sheet.html = html(
                t'<div class="step"><p>This server has no such lesson or step.</p>{LEAVE}</div>'
            )
            return
        lesson, step, revealed = here
        question = step.predict and t"<h3>Predict</h3>{Markup(step.predict)}"
        answer = revealed and step.answer and t"<h3>Answer</h3>{Markup(step.answer)}"
        if step.predict and not revealed:
            label, action = "Reveal", "reveal"
        elif display.step < len(lesson.steps):
            label, action = "Next", "next"
        elif course.following(display.lesson):
            label = "Next lesson"
            action = "onward"
        else:
            label, action = "Finish", "leave"
        forward = button(label, f"{action} {self._stage}", focus=self._stage)
        back = (display.step > 1 or revealed) and button("Back", f"back {self._stage}")
        place = t"{lesson.title}, step&nbsp;{display.step}&nbsp;of&nbsp;{len(lesson.steps)}"
        self._sheet.html = html(
            t'<div class="step {display.answer}">'
            t"<section><h2>{step.title} <small>{place}</small></h2>{Markup(step.text)}</section>"
            t'<section aria-live="polite"><div>{question}</div><div>{answer}</div></section>'
            t'<nav aria-label="Lesson" data-once><span'
            t' class="primary">{forward}</span>{back}</nav>{LEAVE}</div>'
        )

    @property
    def _stage(self) -> str:
        display = self._state.display
        return f"{display.lesson} {display.step} {display.answer}"

    def _pressed(self, message: Message) -> None:
        state, display = self._state, self._state.display
        if message.name not in ("", self._stage):  # a second press, of a button that has moved on
            return
        match message.action:
            case "leave":
                course.leave(state)
            case "onward":
                course.go_to(state, course.following(display.lesson))
            case "reveal":
                course.go_to(state, display.lesson, display.step, revealed=True)
            case "next":
                course.go_to(state, display.lesson, display.step + 1)
            case "back":
                course.go_to(
                    state, display.lesson, display.step if display.answer == "shown" else display.step - 1
                )


class LessonList:
    title = "Lessons"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._state = page.state
        self._changed = changed

    def html(self) -> Markup:
        lessons, faults = library()
        items = [t"<li>{button(lesson.title, f'start {name}')}</li>" for name, lesson in lessons.items()]
        problems = [t'<p class="warning">{fault}</p>' for fault in faults]
        return html(
            t"<p>Each takes about five minutes. It sets the controls; you predict what happens."
            t' Leaving it brings your own settings back.</p><ol class="lessons">{items}</ol>{problems}'
        )

    def received(self, message: Message) -> None:
        course.go_to(self._state, message.name)
        self._changed(False)
