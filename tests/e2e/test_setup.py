"""deploy/setup.sh, with an apt-get that only records what it is asked."""
import os
import subprocess

import pytest


@pytest.fixture
def install(root, tmp_path):
    (tmp_path / "deploy").mkdir()
    (tmp_path / "deploy/setup.sh").write_text((root / "deploy/setup.sh").read_text())
    (tmp_path / "deploy/packages.txt").write_text(
        "# run commented\n\nrun   bash\nrun   absent-one\ntest  absent-two\nlint  dpkg\n"
        "parts/one absent-part\nparts absent-rest\n")
    for name, body in {"apt-get": f'echo "$@" >> "{tmp_path}/asked"', "sudo": '"$@"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "asked").touch()

    def run(groups):
        done = subprocess.run(
            ["bash", "-euco", "pipefail", f"source deploy/setup.sh; install_packages {groups}"],
            cwd=tmp_path, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
            capture_output=True, text=True, check=True)
        return done.stderr, (tmp_path / "asked").read_text().splitlines()

    return run


def test_only_the_missing_packages_of_a_group_are_named_and_installed(install):
    said, asked = install("run")
    assert said == "== Installing absent-one\n"
    assert asked[-1].endswith("install -y --no-install-recommends absent-one")


def test_apt_is_left_alone_when_nothing_is_missing(install):
    assert install("lint") == ("", [])


def test_a_part_of_a_group_is_installed_by_itself_or_with_the_group(install):
    assert install("parts/one")[0] == "== Installing absent-part\n"
    assert install("parts")[0] == "== Installing absent-part absent-rest\n"
