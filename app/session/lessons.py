"""Guided lessons, read from Markdown files. docs/teaching.md describes the format."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from minnorm_core import InputError
from minnorm_core.support.settings import Choices

from ..hosting.config import ASSETS, CONFIG
from ..markup import mathml
from . import links
from .display import CONTROLS
from .links import Restored

WATCHABLE = ("error", "fit", "geometry", "readout", "first", "second", "third", "fourth")
SHOWABLE = (*WATCHABLE, "formula")
SETTABLE = (*CONTROLS, "view", "band", "data")
MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup", "mfrac", "msqrt"),
    *("mroot", "mover", "munder", "munderover", "mstyle", "mtable", "mtr", "mtd", "mphantom", "mpadded"),
}
MATH_ATTRIBUTES = {
    *("mathvariant", "stretchy", "fence", "accent", "width", "displaystyle", "lspace", "rspace"),
    *("linethickness", "minsize", "maxsize", "form", "columnalign", "scriptlevel", "movablelimits"),
}


MAX_CHOICES = 6


class Choice(NamedTuple):
    source: str
    html: str
    is_right: bool


@dataclass
class Step:
    """`text`, `predict` and `answer` are HTML. `before` and `after` are settings as in a link."""

    title: str
    line: int
    text: str = ""
    predict: str = ""
    answer: str = ""
    watch: str = ""
    show: tuple[str, ...] = ()  # if any, the page has only these parts
    before: dict[str, str] = field(default_factory=dict)
    after: dict[str, str] = field(default_factory=dict)
    checks: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)  # to vote on

    def setup(self, revealed: bool) -> Restored:
        """What a step with few parts showed before its answer stays pinned, to compare with."""
        setup, problems = links.restore(self.before | (self.after if revealed else {}))
        if revealed and self.show and self.after:
            setup = setup.changed(pinned=self.setup(revealed=False).setup.experiment)
        return Restored(setup, problems)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[Step]


class Library(NamedTuple):
    lessons: dict[str, Lesson]  # by name
    faults: list[str]  # of the files that are left out


def library() -> Library:
    lessons = {}
    faults = []
    if CONFIG.lessons and not Path(CONFIG.lessons).is_dir():
        faults.append("The folder that MINNORM_LESSONS names does not exist.")
    for folder in (ASSETS / "lessons", *([Path(CONFIG.lessons)] if CONFIG.lessons else [])):
        for path in sorted((path for path in folder.glob("*") if path.suffix.lower() == ".md"), key=_place):
            try:
                lessons[re.sub(r"^\d+-", "", path.stem)] = _read(path, path.stat().st_mtime_ns)
            except (InputError, OSError) as error:
                faults.append(str(error) if isinstance(error, InputError) else f"{path.name} cannot be read.")
    return Library(lessons, faults)


def _place(path: Path) -> str:
    """So that 10 comes after 9."""
    return re.sub(r"^\d+", lambda number: number[0].zfill(9), path.name)


def parse(source: str, name: str) -> Lesson:
    title = ""
    section = "text"
    steps: list[Step] = []
    for number, line in enumerate(source.splitlines(), start=1):
        try:
            heading = re.match(r"(#+)\s+(.+)", line)
            setting = re.match(r"[-*]\s+(\w+)\s*:\s*(.*)", line)
            choice = re.match(r"\s*[-*+]\s*\[\s*([xX]?)\s*\]\s+(.+)", line)
            if heading and heading[1] == "#":
                title = heading[2].strip()
            elif heading and heading[1] == "##":
                steps.append(Step(heading[2].strip(), number))
                section = "text"
            elif not line.strip() and not steps:
                continue
            elif not steps:
                raise InputError("text must come inside a step, which starts with “## ”.")
            elif heading:
                section = heading[2].strip().lower()
                if section not in ("predict", "answer"):
                    raise InputError(f"a section is “### Predict” or “### Answer”, not “{line}”.")
            elif choice:
                _add_choice(steps[-1], section, choice[2].strip(), is_right=bool(choice[1]))
            elif setting and section == "text" and not steps[-1].text.strip():
                _apply(steps[-1], setting[1].lower(), setting[2].strip())
            else:
                _check_prose(line)
                setattr(steps[-1], section, getattr(steps[-1], section) + line + "\n")
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    if not title or not steps:
        raise InputError(f"{name}, line 1: a lesson needs a “# Title” and at least one “## Step”.")
    for step in steps:
        if bool(step.predict.strip()) != bool(step.answer.strip()):
            raise InputError(
                f"{name}, line {step.line}: this step needs both “### Predict” and “### Answer”, or neither."
            )
        if step.choices and (len(step.choices) < 2 or not any(each.is_right for each in step.choices)):
            raise InputError(
                f"{name}, line {step.line}: this step needs two choices or more, and one marked “- [x]”."
            )
        step.text, step.predict, step.answer = map(_html, (step.text, step.predict, step.answer))
    return Lesson(title, steps)


@lru_cache(maxsize=256)
def _read(path: Path, modified: int) -> Lesson:
    return parse(path.read_text("utf-8-sig", errors="replace"), path.name)


def _apply(step: Step, key: str, value: str) -> None:
    if key in ("set", "then"):
        for item in value.split():
            name, equals, text = item.partition("=")
            if not equals or name not in SETTABLE:
                raise InputError(
                    f"“{item}” is not a setting such as n=35. The names are {', '.join(SETTABLE)}."
                )
            (step.before if key == "set" else step.after)[name] = text.removesuffix(",")
        if problems := step.setup(revealed=True).problems or step.setup(revealed=False).problems:
            raise InputError(problems[0])
    elif key == "watch" and value in WATCHABLE:
        step.watch = value
    elif key == "show":
        step.show = Choices(SHOWABLE).checked(Choices(SHOWABLE).parse(value), "show")
    elif key == "check":
        step.checks.append(value)
    else:
        raise InputError(
            f"expected set, then, show, check, or watch with one of {', '.join(WATCHABLE)}; "
            f"found “{key}: {value}”."
        )


def _add_choice(step: Step, section: str, source: str, is_right: bool) -> None:
    if section != "predict":
        raise InputError("choices belong under “### Predict”.")
    if len(step.choices) == MAX_CHOICES:
        raise InputError(f"a step may have at most {MAX_CHOICES} choices.")
    step.choices.append(Choice(source, _clean(_markdown().renderInline(source)), is_right))


def _check_prose(line: str) -> None:
    """A setting that is misspelt or out of place would otherwise be shown as a sentence."""
    if found := re.fullmatch(r"\s*[-*+]?\s*(\w+)(?:\s*:\s*|\s+)((?:[\w.]+=\S+\s*)+)", line):
        for key in get_close_matches(found[1].lower(), ("set", "then"), n=1):
            raise InputError(f"write “- {key}: {found[2].strip()}”, straight under the step's title.")
    elif found := re.fullmatch(
        rf"\s*[-*+]?\s*(show|watch)\s*:((?:[\s,]+(?:{'|'.join(SHOWABLE)}))+)\s*", line
    ):
        raise InputError(f"write “- {found[1]}:{found[2]}”, straight under the step's title.")
    _html(line)


def _mathematics(latex: str, options: object) -> str:
    try:
        markup = mathml(latex)
    except Exception:  # latex2mathml's errors share no base class
        raise InputError("its mathematics cannot be read. Check the braces.") from None
    if unknown := re.search(r"<mi[^>]*>(\\\w+)", markup):
        raise InputError(f"its mathematics has the unknown command “{unknown[1]}”.")
    return markup


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).disable("image")
    return parser.use(dollarmath_plugin, renderer=_mathematics)


def _html(source: str) -> str:
    return _clean(_markdown().render(source))


def _clean(rendered: str) -> str:
    attributes = dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES) | {"a": {"href"}}
    return nh3.clean(rendered, tags=nh3.ALLOWED_TAGS - {"img"} | MATH_TAGS, attributes=attributes).strip()
