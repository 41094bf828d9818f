"""The host's settings. Each is one environment variable: MINNORM_ and its name in capitals."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from minnorm_core.experiment import MAX_N, MAX_P
from minnorm_core.support.settings import Choice, Kind, Number, Settings, setting

APP = Path(__file__).parents[1]
# In a wheel the assets lie inside this package, and in a checkout beside it.
ASSETS = next(path for path in (APP / "assets", APP.parent / "assets") if path.is_dir())
MEGABYTE = 2**20
MAX_DRAWS = 1000
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # of class codes; none looks like another


def static(*names: str) -> str:
    return "".join((APP / "static" / name).read_text(encoding="utf-8") for name in names)


@cache
def static_version() -> str:
    """Tornado lets browsers keep a file for years if its address has a version."""
    files = *sorted(APP.glob("static/fonts/*.woff2")), APP / "static" / "icon.svg"
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


class Text(Kind):
    def checked(self, value: Any, name: str) -> str:
        return str(value).strip()


@dataclass(frozen=True)
class Config(Settings):
    host: str = setting("", Text())  # public names, with commas between them
    prefix: str = setting("", Text())
    workers: int = setting(1, Number(1, 64, whole=True))
    cores: int = setting(os.process_cpu_count() or 1, Number(1, 4096, whole=True))
    lessons: str = setting("", Text())
    classes: str = setting("", Text())  # the file that keeps them
    class_letter: str = setting(
        "", Choice(("", *LETTERS.lower()))
    )  # that begins each code, for a proxy to route by
    own_addresses: str = setting("reachable", Choice(("reachable", "hidden")))
    max_n: int = setting(MAX_N, Number(35, MAX_N, whole=True))
    max_p: int = setting(MAX_P, Number(400, MAX_P, whole=True))
    max_d: int = setting(8, Number(3, 8, whole=True))
    max_draws: int = setting(MAX_DRAWS, Number(100, MAX_DRAWS, whole=True))
    max_upload_mb: float = setting(5, Number(0, 5))
    cache_mb: int = setting(192, Number(16, 100_000, whole=True))
    tables_mb: int = setting(256, Number(16, 100_000, whole=True))
    max_jobs: int = setting(400, Number(1, 100_000, whole=True))
    max_studies: int = setting(8, Number(1, 1000, whole=True))

    @classmethod
    def from_environment(cls) -> Config:
        given = {}
        for name, kind in cls.kinds().items():
            variable = f"MINNORM_{name.upper()}"
            if text := os.environ.get(variable):
                given[name] = kind.checked(kind.parse(text), f"The setting {variable}")
        return cls(**given)


CONFIG = Config.from_environment()
