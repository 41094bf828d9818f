"""Two replicas behind real nginx, with the configuration in assets/hosting."""

import shutil
from urllib.request import Request, urlopen

import numpy as np
import psutil
from playwright.sync_api import expect

from minnorm_core import Experiment

from ..browser.driver import ROOT, Server, eventually, free_port
from ..browser.expected import shows
from ..browser.test_class import start_class

SETTINGS = {"MINNORM_PREFIX": "/course/", "MINNORM_HOST": "maths.test"}


def nginx(folder, first, second):
    port, site = free_port(), (ROOT / "assets/hosting/nginx.conf").read_text()
    for name, address in {"first:5006": first.port, "second:5006": second.port, "8080": port}.items():
        site = site.replace(f" {name};", f" 127.0.0.1:{address};")
    paths = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
    (folder / "nginx.conf").write_text(whole)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    return Server([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, log=folder / "log")


def cookie_for(replica, proxy, address):
    """One that would lead to this replica, as the count of its reads shows."""
    process = psutil.Process(replica.process.pid)
    for value in (f"{i:032x}" for i in range(50)):
        before = process.io_counters().read_count
        url = f"http://127.0.0.1:{proxy.port}/course/app/static/layout.css"
        urlopen(Request(url, headers={"Cookie": f"minnorm={value}"})).read()
        if process.io_counters().read_count > before:
            return {"name": "minnorm", "value": value, "url": address}
    raise AssertionError("No cookie leads to this replica.")


def sockets(replica):
    return sum(each.status == "ESTABLISHED" for each in psutil.Process(replica.process.pid).net_connections())


def test_a_class_finds_its_replica_and_a_visitor_outlives_theirs(visit, tmp_path):
    with (
        Server.minnorm(env=SETTINGS | {"MINNORM_CLASS_LETTER": "A"}) as first,
        Server.minnorm(env=SETTINGS | {"MINNORM_CLASS_LETTER": "B"}) as second,
        nginx(tmp_path, first, second) as proxy,
    ):
        address = f"http://maths.test:{proxy.port}/course/"
        teacher = visit(url=second.url.replace("/app", "/course/app"))
        teacher.type("Samples n", 11)
        code = start_class(teacher)
        student = visit(f"class={code}", address, cookies=[cookie_for(first, proxy, address)])
        shows(student, Experiment(n=11))
        teacher.sees("1 of 1 following")
        student.close()
        teacher.close()
        eventually(lambda: np.testing.assert_equal(sockets(first) + sockets(second), 0))

        cookies = [{"name": f"campus{i}", "value": f"{7**900:x}"[i:] * 3, "url": address} for i in range(4)]
        assert sum(len(cookie["value"]) for cookie in cookies) > 6000
        page = visit(url=address, cookies=cookies)
        page.type("Samples n", 17)
        page.choose("Basis", "Legendre (interval)")
        shows(page, Experiment(basis="legendre", n=17))
        assert page.problems == [] and sorted(map(sockets, (first, second))) == [0, 1]
        with page.tab.expect_event("load"):
            max(first, second, key=sockets).process.kill()
        shows(page, Experiment(basis="legendre", n=17))
        expect(page.tab.get_by_role("alert").filter(visible=True)).to_have_count(0)
        page.type("Parameters p", 9)
        shows(page, Experiment(basis="legendre", n=17, p=9))
        page.close()
    page.problems.clear()  # the browser reports the lost socket
