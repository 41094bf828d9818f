"""`make test-image`: build the Dockerfile with buildah, and run the image on a read-only root."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from minnorm_core import Experiment

from ..browser.driver import ROOT, Server, free_port
from ..browser.expected import shows

# Debian 12 has no Python 3.15, so the base gets a copy of this one, and the libraries that it links to.
PYTHON_NEEDS = "libssl3,libsqlite3-0,libffi8,libbz2-1.0,liblzma5,libreadline8,libexpat1,libuuid1,zlib1g"
CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"
# In a mount namespace of its own, so that nothing outlives the process.
ENTER = """root=$1 user=$2; shift 2
mount --bind "$root" "$root" && mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" \
  && mount -t tmpfs shm "$root/dev/shm" && mount -o remount,bind,ro "$root" \
  && exec chroot --userspec="$user" "$root" "$@"
"""


def test_the_image_serves_the_dashboard(visit, tmp_path):
    def buildah(*arguments):
        store = "--root", tmp_path / "store", "--runroot", tmp_path / "run", "--storage-driver", "vfs"
        environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
        return subprocess.check_output(["buildah", *store, *arguments], text=True, env=environment).strip()

    debian = tmp_path / "debian"
    subprocess.run(
        ["debootstrap", "--variant=minbase", f"--include={PYTHON_NEEDS}", "bookworm", debian], check=True
    )
    shutil.copytree(sys.base_prefix, debian / "usr/local", symlinks=True, dirs_exist_ok=True)
    (debian / CERTIFICATES).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(f"/{CERTIFICATES}", debian / CERTIFICATES)  # a proxy's authority, if this machine trusts one
    base = buildah("from", "scratch")
    buildah("add", base, debian, "/")
    buildah(
        "config", "--env", f"PIP_CERT=/{CERTIFICATES}", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", base
    )
    buildah("commit", "--rm", base, "base")
    buildah("build", "--format", "docker", "--build-arg", "BASE=localhost/base", "-t", "minnorm", ROOT)

    config = json.loads(buildah("inspect", "--type", "image", "minnorm"))["Docker"]["config"]
    root, port = buildah("mount", buildah("from", "minnorm")), free_port()

    def inside(*command):
        environment = "/usr/bin/env", "-i", *config["Env"], f"PORT={port}"
        return ["unshare", "--mount", "sh", "-c", ENTER, "sh", root, config["User"], *environment, *command]

    health = inside(*config["Healthcheck"]["Test"][1:])
    assert subprocess.run(health, capture_output=True).returncode
    assert b"Read-only" in subprocess.run(inside("touch", "/tmp/x"), capture_output=True).stderr
    installed = subprocess.check_output(inside("pip", "freeze", "--exclude", "minnorm"), text=True)
    locked = {line.split()[0] for line in Path(ROOT, "requirements.lock").read_text().splitlines()}
    assert set(installed.lower().replace("_", "-").split()) <= locked

    with Server(
        inside(*config["Cmd"], "--address", "127.0.0.1"), port, "/", log=tmp_path / "log"
    ) as container:
        page = visit("seed=5", url=container.url)
        shows(page, Experiment(seed=5))
        page.tab.get_by_label("Export this figure").first.click()
        assert page.download("PDF").startswith(b"%PDF")
        page.close()
        assert psutil.Process(container.process.pid).uids().real == 10001
        assert subprocess.run(health).returncode == 0
        container.process.terminate()
        assert container.process.wait(10) == 0
    shutil.rmtree(tmp_path / "store")
