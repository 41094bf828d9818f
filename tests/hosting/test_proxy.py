"""Two replicas behind real nginx, with the configuration in assets/hosting."""

import shutil

import psutil
from playwright.sync_api import expect

from minnorm_core import Experiment

from ..browser.driver import ROOT, Server, free_port
from ..browser.expected import shows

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


def sockets(replica):
    return sum(each.status == "ESTABLISHED" for each in psutil.Process(replica.process.pid).net_connections())


def test_a_visitor_keeps_their_state_when_their_replica_stops(visit, tmp_path):
    with (
        Server.minnorm(env=SETTINGS) as first,
        Server.minnorm(env=SETTINGS) as second,
        nginx(tmp_path, first, second) as proxy,
    ):
        address = f"http://maths.test:{proxy.port}/course/"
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
