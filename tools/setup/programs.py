"""Finds the real programs that the tests run, and gets the missing ones into `.tools/`."""

import asyncio
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tools.setup import TOOLS, debian

CONDA_FORGE = {
    "actionlint": "actionlint",
    "etcd": "etcd",
    "kube-apiserver": "kubernetes-server 1.34.*",
    "kube-controller-manager": "kubernetes-server 1.34.*",
    "kubectl": "kubernetes-client 1.34.*",
    "helm": "kubernetes-helm",
    "node": "nodejs 22.*",
    "npm": "nodejs 22.*",
}
DEBIAN = {
    "prometheus": "prometheus",
    "promtool": "prometheus",
    "prometheus-alertmanager": "prometheus-alertmanager",
    "amtool": "prometheus-alertmanager",
    "chromium": "chromium",
    "victoria-metrics": "victoria-metrics",
    "vmalert": "victoria-metrics",
}
NPM = ["@grafana/schema@12.3.0", "@grafana/data@12.3.0", "typescript@5.9.3"]
NODE_MODULES = TOOLS / "npm/node_modules"
DEBIAN_ROOT = TOOLS / "debian"


def search_path() -> str:
    folders = [TOOLS / "bin", TOOLS / "conda/bin", DEBIAN_ROOT / "usr/bin"]
    return os.pathsep.join([*map(str, folders), os.environ.get("PATH", os.defpath)])


def program(name: str) -> str:
    """The program's path. A missing one is an error, so that no test is ever skipped."""
    found = shutil.which(name, path=search_path())
    if not found:
        raise FileNotFoundError(f"{name} is missing: run make programs")
    return found


def _missing(packages: Mapping[str, str]) -> list[str]:
    path = search_path()
    return sorted({packages[name] for name in packages if not shutil.which(name, path=path)})


async def _install_from_conda_forge(specs: list[str]) -> None:
    import rattler

    platforms = [rattler.Platform.current(), rattler.Platform("noarch")]
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=TOOLS / "cache"),
        platforms=platforms,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, TOOLS / "conda", cache_dir=TOOLS / "cache", show_progress=False)


def _wrap_chromium() -> None:
    """Debian's launcher assumes /usr, so start the unpacked browser with its own libraries."""
    libraries = [*DEBIAN_ROOT.glob("**/lib/*-linux-gnu"), *DEBIAN_ROOT.glob("usr/lib/*/pulseaudio")]
    fonts = TOOLS / "fonts.conf"
    fonts.write_text(
        f"<fontconfig><dir>/usr/share/fonts</dir><dir>{DEBIAN_ROOT}/usr/share/fonts</dir>"
        '<include ignore_missing="yes">/etc/fonts/conf.d</include>'
        f"<cachedir>{TOOLS}/cache/fonts</cachedir></fontconfig>"
    )
    command = [
        "env",
        f"LD_LIBRARY_PATH={':'.join(map(str, libraries))}",
        f"FONTCONFIG_FILE={fonts}",
        str(DEBIAN_ROOT / "usr/lib/chromium/chromium"),
    ]
    _write_launcher("chromium", command)


def _link_another_chromium() -> None:
    """Takes the Chrome that GitHub's runners have, or else Playwright's own build."""
    found = shutil.which("google-chrome")
    if not found:
        from playwright.sync_api import sync_playwright

        print("Getting from Playwright: chromium", flush=True)
        os.environ["PLAYWRIGHT_BROWSERS_PATH"] = str(TOOLS / "playwright")
        install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(install, check=True)
        with sync_playwright() as playwright:
            found = playwright.chromium.executable_path
    _write_launcher("chromium", [found])


def install_from_apt() -> None:
    packages = _missing(DEBIAN)
    # Ubuntu's package only installs a snap, and holds no browser to unpack.
    if "chromium" in packages and _is_ubuntu():
        _link_another_chromium()
        packages.remove("chromium")
    if packages:
        print("Getting from Debian:", ", ".join(packages), flush=True)
        debian.unpack(packages, DEBIAN_ROOT)
    if "chromium" in packages:
        _wrap_chromium()
    if "prometheus-alertmanager" in packages:
        _wrap_alertmanager()


def _is_ubuntu() -> bool:
    release = platform.freedesktop_os_release()
    return "ubuntu" in f"{release['ID']} {release.get('ID_LIKE', '')}".split()


def _wrap_alertmanager() -> None:
    """Debian compiles the folder of its templates in, so make that path relative in our copy."""
    binary = DEBIAN_ROOT / "usr/bin/prometheus-alertmanager"
    folder = b"share/prometheus/alertmanager"
    binary.write_bytes(binary.read_bytes().replace(b"/usr/" + folder, b"usr//" + folder))
    _write_launcher(binary.name, ["env", f"--chdir={DEBIAN_ROOT}", str(binary)])


def _write_launcher(name: str, command: list[str]) -> None:
    launcher = TOOLS / "bin" / name
    launcher.parent.mkdir(parents=True, exist_ok=True)
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    launcher.chmod(0o755)


def _install_from_npm(folder: Path) -> None:
    quiet = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(
        [program("npm"), "install", *quiet, "--prefix", folder, "--cache", TOOLS / "cache", *NPM],
        env={**os.environ, "PATH": search_path()},
        check=True,
    )


def main() -> None:
    if specs := _missing(CONDA_FORGE):
        # An install replaces the whole prefix, so ask again for what it already holds.
        held = {spec for name, spec in CONDA_FORGE.items() if (TOOLS / "conda/bin" / name).exists()}
        print("Getting from conda-forge:", ", ".join(specs), flush=True)
        asyncio.run(_install_from_conda_forge([*specs, *held]))
    install_from_apt()
    if not (NODE_MODULES / "@grafana/data").exists():
        print("Getting from npm:", ", ".join(NPM), flush=True)
        _install_from_npm(NODE_MODULES.parent)
    for name in (*CONDA_FORGE, *DEBIAN):
        program(name)


if __name__ == "__main__":
    main()
