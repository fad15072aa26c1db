"""The notices name every Debian package whose headers or libraries a shipped file is built from."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

TARGETS = {
    "notices/flockd/copyright": ["flockd", "flockctl", "flocklab", "flockweb"],
    "notices/flockview/copyright": ["flockview"],
    "notices/libflockd0/copyright": ["flockd_c"],
    "notices/libflockd-dev/copyright": ["flockd_control", "flockd_optimize"],
    "python/NOTICE": ["flockd_python"],
}
# Their licences ask nothing of a program that is built with them.
TOOLCHAIN = re.compile(r"libc6|linux-libc|libstdc\+\+|libgcc|libclang")


def output_of(*words):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("notices", TARGETS)
def test_no_notice_is_missing(bin_dir, notices):
    build = bin_dir.parent
    if not (shutil.which("dpkg") and (build / "build.ninja").exists()):
        pytest.skip("needs Debian and a build by Ninja")
    commands = output_of("ninja", "-C", build, "-t", "commands", *TARGETS[notices])
    objects = re.findall(r" -o (\S+\.(?:o|gch)) ", commands)
    headers = output_of("ninja", "-C", build, "-t", "deps", *objects).split()
    files = {os.path.normpath(file) for file in headers + commands.split()
             if file.startswith(("/usr/include/", "/usr/lib/")) and os.path.isfile(file)}
    packages = set(re.findall(r"^([^:, ]+)", output_of("dpkg", "--search", *files), re.MULTILINE))
    assert "libfmt-dev" in packages
    text = (build / notices).read_text()
    assert [package for package in packages if not TOOLCHAIN.match(package) and
            Path("/usr/share/doc", package, "copyright").read_text() not in text] == []
    assert "TERMS AND CONDITIONS FOR USE" in text  # the Apache licence, which notices only name
