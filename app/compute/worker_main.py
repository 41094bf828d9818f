"""The script that a worker process starts from, given `package`, `connection` and `niceness`.

`panel serve` loads the app under a name that it makes up. Calls and results are pickled under that
name, so the worker loads the app under it too.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__worker__":
    given = globals()
    spec = spec_from_file_location(given["package"], Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    import_module(".compute.workers", spec.name).serve(given["connection"], given["niceness"])
