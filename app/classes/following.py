"""What a student sees of the teacher's set-up."""

from ..session.course import OUTSIDE
from ..session.display import Display
from ..session.setup import Setup

OWN_DRAWS = "each"  # while the teacher is on this tab, every student has a seed of their own
PERSONAL = "theme", "mode", "hide", "lock"


def shared(setup: Setup) -> Setup:
    return as_seen(setup, Display(), None)


def as_seen(teachers: Setup, own: Display, number: int | None) -> Setup:
    """`number` is the student's place in the class."""
    seen = teachers.changed(**{name: getattr(own, name) for name in PERSONAL})
    if number is None or teachers.display.view != OWN_DRAWS:
        return seen
    seed = teachers.experiment.seed + number % teachers.display.draws
    return seen.changed(view="explore", seed=seed, draws=Display().draws, **OUTSIDE)


def moved_slider(before: Setup, after: Setup) -> tuple[str, float] | None:
    """The swept setting and its value, if nothing else has changed."""
    for name in ("p", "steps"):
        if before != after and before.changed(**{name: after.value(name)}) == after:
            return name, after.value(name)
    return None
