"""One visitor's state, with no browser."""

import json
from types import SimpleNamespace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from minnorm_app.session import course, links, saved, transfers
from minnorm_app.session.display import VIEWS
from minnorm_app.session.examples import example
from minnorm_app.session.setup import Setup
from minnorm_app.session.state import State
from minnorm_app.ui.components import Html
from minnorm_app.ui.header import open_tab

import minnorm_core as mn

from .drawn import setup_of

TABLES = [
    mn.Dataset(mn.Interval(), [-1, 0, 0.5, 1], [1, 2, 3, 5], "line"),
    mn.Dataset(mn.Sphere(3), np.vstack([np.eye(3), [[0.6, 0, -0.8]]]), [1, 2, 3, 5], "globe"),
]


class Visit(RuleBasedStateMachine):
    """A browser keeps each step as a query, and each uploaded table packed. Both must give it all back."""

    def __init__(self):
        super().__init__()
        self.state, self.steps, self.kept = State(), [], {}

    @rule(
        change=st.one_of(
            st.fixed_dictionaries({name: values})
            for name, values in {
                "n": st.integers(2, 500),
                "p": st.sampled_from([1, 2000, np.inf]),
                "s": st.floats(0, 6),
                "noise": st.floats(0, 1),
                "basis": st.sampled_from(list(mn.catalog.BASES)),
                "sampler": st.sampled_from(list(mn.catalog.SAMPLERS)),
                "data": st.sampled_from([None, example("seattle"), *TABLES]),
                "theme": st.sampled_from(["light", "dark"]),
            }.items()
        )
    )
    def change(self, change):
        self.state.change(**change)

    @rule(x=st.floats(-0.5, 0.5), drop=st.booleans())
    def edit(self, x, drop):
        e = self.state.experiment
        if e.d == 1 and not e.data:
            points = e.problem.points(e.seed)[:, 0].tolist()
            self.state.edit([*points[drop:], x], range(drop, len(points)))

    @rule()
    def pin(self):
        self.state.change(pinned=None if self.state.setup.pinned else self.state.experiment)

    @rule(view=st.sampled_from(list(VIEWS)))
    def tab(self, view):
        open_tab(self.state, view)

    @rule(name=st.sampled_from(["peak", "noise"]), revealed=st.booleans())
    def lesson(self, name, revealed):
        course.go_to(self.state, name, 2, revealed)

    @rule(place=st.integers(0, 99))
    def go_back(self, place):
        query, setup = self.steps[place % len(self.steps)]
        assert self.opened(query) == setup
        self.state.become(setup)

    @invariant()
    def a_reload_and_a_saved_file_change_nothing(self):
        setup = self.state.setup
        self.kept |= {key: transfers.pack_table(table) for key, table in links.own_tables(setup).items()}
        self.steps.append((links.query(setup), setup))
        assert self.opened(links.query(setup)) == setup
        assert saved.load(saved.save(setup)) == (setup, [])

    def opened(self, query):
        tables = {
            links.table_id(table): table for table in transfers.unpack_tables(tuple(self.kept.values()))
        }
        setup, problems = links.restore(dict(parse_qsl(query)), tables)
        assert not problems
        return setup


TestVisit = Visit.TestCase
TestVisit.settings = settings(max_examples=25, stateful_step_count=20)


def test_a_refused_change_changes_nothing():
    state = State()
    state.change(p=5, n=9000)
    assert state.setup == Setup() and "n must be" in state.notices[0]
    state.change(target="formula", formula="tan(4*x)")
    assert state.setup == Setup() and "pole" in state.notices[0]


@pytest.mark.parametrize(
    ("name", "text", "value"), [("s", "0,5", 0.5), ("p", "1,000", 1000), ("p", "∞", np.inf)]
)
def test_numbers_as_people_type_them(name, text, value):
    state = State()
    state.type(name, text)
    assert state.setup.value(name) == value


def test_deleting_a_sample_leaves_the_others_their_noise():
    state = State(setup=setup_of("n=6&noise=0.5"))
    X, y = state.experiment.problem.draw(9)
    state.edit(np.delete(X[:, 0], 1), [0, 2, 3, 4, 5])
    state.edit([*state.experiment.points[1:], 0.3], range(1, 5))
    np.testing.assert_allclose(state.experiment.problem.draw(9)[1][:4], y[2:], atol=1e-4)


def test_edited_samples_wait_for_their_basis():
    state = State(setup=setup_of("sampler=edited&points=0,0.1,0.3"))
    before = state.experiment
    state.change(basis="harmonics")
    state.change(basis="fourier")
    assert state.experiment == before


def test_leaving_a_lesson_brings_back_the_settings_the_pin_and_the_table():
    own = Setup(mn.Experiment(n=3).changed(data=TABLES[0]), pinned=mn.Experiment(p=4))
    state = State(setup=own)
    course.go_to(state, "peak")
    course.go_to(state, "noise", 4, revealed=True)
    course.leave(state)
    assert state.setup == own


@pytest.mark.parametrize(
    ("query", "act"),
    [
        ("lock=p", lambda state: course.go_to(state, "peak")),
        ("hide=noise", lambda state: course.go_to(state, "peak")),
        ("lock=basis", lambda state: state.change(data=example("magnetic"))),
        ("lock=target", lambda state: state.change(data=example("seattle"))),
        ("lock=d", lambda state: state.change(basis="harmonics")),
        ("lock=n", lambda state: state.edit([0, 0.1], [])),
    ],
)
def test_nothing_changes_a_locked_control(query, act):
    state = State(setup=setup_of(query))
    act(state)
    assert state.setup == setup_of(query) and "link fixes" in state.notices[0]


def test_a_lesson_runs_under_a_lock_that_it_agrees_with():
    state = State(setup=setup_of("lock=seed,basis"))
    course.go_to(state, "peak")
    assert state.display.lesson == "peak" and state.display.lock == ("seed", "basis")


def test_a_pin_is_dropped_rather_than_shown_without_its_table():
    query = links.query(Setup(pinned=mn.Experiment().changed(data=TABLES[0])))
    assert links.restore(dict(parse_qsl(query))) == (Setup(), [links.NO_TABLE])


def test_the_largest_saved_file_opens():
    rng, globe = np.random.default_rng(0), mn.Sphere(3)
    first, second = (
        mn.Experiment().changed(
            data=mn.Dataset(globe, globe.from_cube(rng.random((100_000, 2))), rng.normal(size=100_000) * 1e-9)
        )
        for _ in range(2)
    )
    file = saved.save(Setup(first, pinned=second))
    packed = transfers.pack(file)
    assert len(file) > 2**24 and len(packed) < 19e6
    assert transfers.open_saved(packed, len(file)).setup == Setup(first, pinned=second)


def test_uploads_are_bounded_in_bytes_over_all_pages():
    quota = transfers.Quota(100)
    quota.hold(1, "upload", 60)
    quota.hold(1, "upload", 70)
    with pytest.raises(mn.InputError, match="as many uploaded tables"):
        quota.hold(2, "upload", 40)
    quota.release(1)
    quota.hold(2, "upload", 100)


def test_a_malformed_message_is_dropped_but_our_own_fault_is_raised(caplog):
    component = Html()
    component.listen(lambda message: {}[message.action])
    (receive,) = component._msg__callbacks
    receive(SimpleNamespace(data="[1]"))
    assert "malformed" in caplog.text
    with pytest.raises(KeyError):
        receive(SimpleNamespace(data=json.dumps({"action": "x"})))
