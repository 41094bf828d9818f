"""A lesson's step as markup, live or published. Each button names the stage that it belongs to."""

from collections.abc import Sequence
from string.templatelib import Template
from typing import NamedTuple

from minnorm_core.drawing.text import counted

from ..markup import NOTHING, Markup, attributes, button, html
from ..session.course import Place


class Poll(NamedTuple):
    """Alone, it has only the visitor's own choice."""

    chosen: int | None = None
    counts: Sequence[int] | None = None  # of a class's votes, once they are shown
    cast: int | None = None  # how many have voted, for the teacher


def step_markup(here: Place, poll: Poll, navigation: Markup, leave: Markup = NOTHING) -> Markup:
    step = here.step
    question = (
        step.predict and t"<h3>Predict</h3>{Markup(step.predict)}{step.choices and _choices(here, poll)}"
    )
    answer = here.revealed and step.answer and t"<h3>{_verdict(here, poll)}</h3>{Markup(step.answer)}"
    place = t"{here.lesson.title}, step&nbsp;{here.number}&nbsp;of&nbsp;{len(here.lesson.steps)}"
    return html(
        t'<div class="step {"shown" if here.revealed else "hidden"}">'
        t"<section><h2>{step.title} <small>{place}</small></h2>{Markup(step.text)}</section>"
        t'<section aria-live="polite"><div>{question}</div><div>{answer}</div></section>'
        t'<nav aria-label="Lesson" data-once>{navigation}</nav>{leave}</div>'
    )


def navigation(here: Place, ending: Markup, extra: Markup = NOTHING) -> Markup:
    """`ending` is what follows the last step."""
    if here.step.predict and not here.revealed:
        forward = button("Reveal", f"reveal {here.stage}", focus=here.stage)
    elif here.number < len(here.lesson.steps):
        forward = button("Next", f"next {here.stage}", focus=here.stage)
    else:
        forward = ending
    back = (here.number > 1 or here.revealed) and button("Back", f"back {here.stage}")
    return html(t'{extra}<span class="primary">{forward}</span>{back}')


def _verdict(here: Place, poll: Poll) -> str:
    if poll.chosen is None or poll.chosen >= len(here.step.choices):
        return "Answer"
    return "You were right" if here.step.choices[poll.chosen].is_right else "Not quite"


def _choices(here: Place, poll: Poll) -> Template:
    def item(place: int) -> Template:
        choice = here.step.choices[place]
        mark = here.revealed and choice.is_right and Markup('<b role="img" aria-label="Right answer">✓</b> ')
        count = poll.counts and t"<b>{poll.counts[place]}</b>"
        share = poll.counts[place] / max(sum(poll.counts), 1) if poll.counts else 0
        state = attributes(
            aria_pressed=place == poll.chosen, disabled=here.revealed or poll.cast is not None or None
        )
        return (
            t'<button type="button" data-action="vote {place} {here.stage}"{state}'
            t' style="--share:{share:.0%}">'
            t"<span>{mark}{Markup(choice.html)}</span>{count}</button>"
        )

    cast = poll.cast is not None and t"<small>{counted(poll.cast, 'vote')}</small>"
    items = map(item, range(len(here.step.choices)))
    return (
        t'<div class="choices{poll.counts and " bars"}" role="group" aria-label="Choices">{items}{cast}</div>'
    )
