"""A lesson's step as markup, live or published."""

from ..markup import Markup, button, html
from ..session.course import Place


def step_markup(here: Place, ending: Markup, leave: Markup) -> Markup:
    """`ending` is what follows the last step. Each button names the stage that it belongs to."""
    lesson, step, revealed = here.lesson, here.step, here.revealed
    question = step.predict and t"<h3>Predict</h3>{Markup(step.predict)}"
    answer = revealed and step.answer and t"<h3>Answer</h3>{Markup(step.answer)}"
    if step.predict and not revealed:
        forward = button("Reveal", f"reveal {here.stage}", focus=here.stage)
    elif here.number < len(lesson.steps):
        forward = button("Next", f"next {here.stage}", focus=here.stage)
    else:
        forward = ending
    back = (here.number > 1 or revealed) and button("Back", f"back {here.stage}")
    place = t"{lesson.title}, step&nbsp;{here.number}&nbsp;of&nbsp;{len(lesson.steps)}"
    return html(
        t'<div class="step {"shown" if revealed else "hidden"}">'
        t"<section><h2>{step.title} <small>{place}</small></h2>{Markup(step.text)}</section>"
        t'<section aria-live="polite"><div>{question}</div><div>{answer}</div></section>'
        t'<nav aria-label="Lesson" data-once><span class="primary">{forward}</span>{back}</nav>{leave}</div>'
    )
