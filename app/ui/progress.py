"""How far long work is. Its buttons send "agree" and "cancel"."""

from collections.abc import Sequence

from ..compute.plans import Status
from ..markup import Markup, button, html

SHOWN_FROM = 10  # seconds left


def progress(statuses: Sequence[Status]) -> Markup:
    share = min(status.share for status in statuses)
    seconds = max(status.seconds_left for status in statuses)
    if any(status.needs_consent for status in statuses):
        cost = t'<b class="warning">The rest takes about {_duration(seconds)}.</b>'
        return html(t"{cost}{button('Compute it', 'agree')}")
    left = seconds >= SHOWN_FROM and f"{_duration(seconds)} left"
    return html(
        t'{left}<progress value="{share:.3f}" aria-label="Progress"></progress>{button("Cancel", "cancel")}'
    )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{10 * round(seconds / 10)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
