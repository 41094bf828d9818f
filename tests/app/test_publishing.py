"""What `minnorm publish` and `minnorm animate` refuse, before any work."""

import pytest
from minnorm_app import cli


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("publish nn=3", "no setting “nn”"),
        ("publish n=many", "n must be a whole number"),
        ("publish http://localhost:5006/app?n=0", "n must be a whole number"),
        ("publish data=own&table=1", "Save the experiment"),
        ("publish missing.json", "No such file"),
        ("publish lesson=moon", "no lesson “moon”"),
        ("publish lesson=peak --seed 1", "sets its own values"),
        ("publish sampler=equispaced --seed 1", "no effect"),
        ("publish --s 1,two", "s must be a number"),
        ("publish --seed 1,2,3,4,5,6,7 --s 1,2,4 --noise 0.1,0.2", "may take 25.0 MB"),
        ("publish -o page.pdf", "must end in .html"),
        ("publish -o nowhere/page.html", "no folder"),
        ("animate view=rates", "Only Explore and Training time"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, message, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["minnorm", *arguments.split()])
    with pytest.raises(SystemExit, match=message):
        cli.main()
    assert not list(tmp_path.iterdir())
