"""The band that leads through a lesson, and the list to choose one from."""

from collections.abc import Callable

import panel as pn

from ..figures.step import Poll, navigation, step_markup
from ..markup import NOTHING, Markup, button, html
from ..session import course
from ..session.lessons import library
from .components import Message, Sheet
from .page import Page

LEAVE = button("×", "leave", name="Leave the lesson")


class LessonBand(pn.viewable.Viewer):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._state = page.state
        self._seat = page.seat
        self._sheet = Sheet(css_classes=["lesson"])
        self._sheet.listen(self._pressed)

    def __panel__(self) -> Sheet:
        return self._sheet

    def refresh(self) -> None:
        here = course.place(self._state.setup)
        if not here:
            self._sheet.html = html(
                t'<div class="step"><p>This server has no such lesson or step.</p>{LEAVE}</div>'
            )
            return
        poll = self._seat.poll(here)
        if self._seat.is_following:  # the teacher reveals
            markup = step_markup(here, poll, NOTHING)
        else:
            markup = step_markup(here, poll, _navigation(here, poll), LEAVE)
        if markup != self._sheet.html:
            self._sheet.html = markup

    def _pressed(self, message: Message) -> None:
        state, display = self._state, self._state.display
        here = course.place(state.setup)
        choice, _, stage = message.name.partition(" ") if message.action == "vote" else ("", "", message.name)
        if stage and not (here and here.stage == stage):  # a button that has moved on
            return
        match message.action:
            case "vote" if here and choice.isdecimal():
                self._seat.vote(here, int(choice))
                self.refresh()
            case "bars" if here:
                self._seat.show_bars(here.question)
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


def _navigation(here: course.Place, poll: Poll) -> Markup:
    label, action = ("Next lesson", "onward") if course.following(here.name) else ("Finish", "leave")
    ending = button(label, f"{action} {here.stage}", focus=here.stage)
    has_hidden_votes = poll.cast and poll.counts is None
    return navigation(
        here, ending, button("Show votes", f"bars {here.stage}") if has_hidden_votes else NOTHING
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
