"""Moving through lessons."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from .lessons import Lesson, Step, library
from .setup import Setup
from .state import State

KEPT = "theme", "mode", "hide", "lock"  # of the display; a step sets all the rest
OUTSIDE = {"lesson": "", "step": 1, "answer": "hidden"}


class Place(NamedTuple):
    name: str
    lesson: Lesson
    number: int
    revealed: bool

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def question(self) -> str:
        return f"{self.name} {self.number}"

    @property
    def stage(self) -> str:
        return f"{self.question} {'shown' if self.revealed else 'hidden'}"


def place(setup: Setup) -> Place | None:
    display = setup.display
    lesson = library().lessons.get(display.lesson) if display.lesson else None
    if lesson is None or display.step > len(lesson.steps):
        return None
    return Place(display.lesson, lesson, display.step, display.answer == "shown")


def step_on_view(setup: Setup) -> Step | None:
    """The current step, unless its learner has moved to another tab."""
    here = place(setup)
    return (
        here.step
        if here and here.step.setup(here.revealed).setup.display.view == setup.display.view
        else None
    )


def following(name: str) -> str:
    return dict(pairwise(library().lessons)).get(name, "")


def set_by_step(setup: Setup) -> Setup:
    """What the step that `setup` names sets, if there is one."""
    if not (here := place(setup)):
        return setup
    kept = {name: getattr(setup.display, name) for name in (*KEPT, *OUTSIDE)}
    own = here.step.setup(here.revealed).setup
    return replace(own, display=own.display.changed(**kept))


def go_to(state: State, name: str, number: int = 1, revealed: bool = False) -> None:
    before = state.setup
    with state.refusing():
        wanted = set_by_step(
            before.changed(lesson=name, step=number, answer="shown" if revealed else "hidden")
        )
        state.move_to(wanted)
        if not before.display.lesson:
            state.before_lesson = before


def leave(state: State) -> None:
    """Back to the visitor's own work. One who had none stays on the lesson's picture, to play with it."""
    own = state.before_lesson
    state.before_lesson = None
    if own and (own.pinned or own.experiment != Setup().experiment):
        state.become(own.changed(theme=state.display.theme, mode=state.display.mode))
    else:
        state.become(state.setup.changed(pinned=None, **OUTSIDE))
