"""The figures of any tab, made without a page. The scheduler is not started, so calls run on the spot."""

from urllib.parse import parse_qsl

from minnorm_app.compute.follower import Follower
from minnorm_app.compute.scheduler import Visitor
from minnorm_app.compute.stream import Stream
from minnorm_app.figures import error, fit
from minnorm_app.session import links
from minnorm_app.studies import study

from minnorm_core import InputError
from minnorm_core.drawing.surfaces import Viewpoint, surface_of


def setup_of(query):
    setup, problems = links.restore(dict(parse_qsl(query)))
    assert not problems
    return setup


def followed(experiment, surface=None):
    surface = surface or surface_of(experiment.problem.basis.domain, Viewpoint())
    follower = Follower(Visitor(), lambda: None)
    follower.follow(experiment, surface)
    return follower


def main_figures(setup):
    surface = surface_of(setup.experiment.problem.basis.domain, setup.display.viewpoint)
    follower = followed(setup.experiment, surface)
    return error.marked(error.backdrop(follower.curves), follower.snapshot.fit), fit.figure(
        follower.snapshot, surface
    )


def study_figures(setup):
    """A figure for each part, or the message in its place."""
    for part in study(setup.display.view).parts:
        if not part.applies(setup.experiment):
            continue
        statuses = []
        stream = Stream(Visitor(), lambda plan, status, statuses=statuses: statuses.append(status))
        try:
            stream.request(part.plan(setup))
        except InputError as refusal:
            yield str(refusal)
            continue
        yield statuses[-1].failure or part.draw(statuses[-1].result, setup.experiment)
