"""Installs tuttugo-sim into .venv, unless that is done already. `make` runs this, and so can you.

Its syntax and imports suit any Python, even 2.7, so that one that is too old can say so.
"""

import argparse
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
from collections import namedtuple

PROJECT = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(PROJECT, ".venv")
VENV_PYTHON = os.path.join(VENV, "Scripts", "python.exe") if os.name == "nt" else os.path.join(VENV, "bin", "python")
VENV_CONFIG = os.path.join(VENV, "pyvenv.cfg")
VENV_FOLDERS = {"bin", "include", "lib", "lib64", "scripts"}
RECEIPT = os.path.join(VENV, "tuttugo-sim-installed.txt")

OLDEST_PYTHON = (3, 11)
NEWEST_PINNED_PYTHON = (3, 14)
NEWEST_INTEL_MAC_PYTHON = (3, 13)

TOO_OLD = """tuttugo-sim needs Python 3.11 or later, and this is Python {version}.
Install a newer one and name it, as in `make PYTHON=python3.13`, or run install.py with it."""
TOO_NEW = """constraints.txt pins versions of numpy and scipy that have no wheels for Python {version}.
Use Python 3.11 to 3.14, as in `make PYTHON=python3.13`. Or take newer versions, which we have not tested: add
UNPINNED=1 to `make`, or --unpinned to install.py."""
INTEL_MAC = """constraints.txt pins a numba that has no wheels for Intel Macs, and this Python is built for them.
On Apple silicon, use a Python that is built for arm64. On an Intel Mac, use Python 3.11 to 3.13 and take an older
numba: add UNPINNED=1 to `make`, or --unpinned to install.py."""
WINDOWS_ON_ARM = """pyarrow has no wheels for Windows on ARM, and this Python is built for it.
Install the x64 build of Python, which Windows runs by emulation, and run install.py with that."""
NOT_A_VENV = """{venv} is not a virtual environment, so it is left as it is.
Move it away, and try again."""
NO_VENV = """Python could not make a virtual environment, for the reason above.
On Debian and Ubuntu, install the package python3-venv. Then try again."""
NOT_INSTALLED = """The packages could not be installed for Python {version} on {platform}, for the reason above.
If the network failed, try again. If no matching version was found, a package has no wheel for this system, and we
compile none. They all have wheels for Python 3.11 to 3.14 on x64 Windows, on macOS 12 or later with Apple silicon,
and on 64-bit Linux with glibc 2.28 or later. To allow other versions, add UNPINNED=1 to `make`, or --unpinned to
install.py."""

# A Mac's Python may be built for both processors, so it is asked which one it runs on.
DESCRIBE_YOURSELF = """
import json, platform, sys, sysconfig
system = "macosx-" + platform.machine() if sys.platform == "darwin" else sysconfig.get_platform()
print(json.dumps([sys.version_info[:2], system]))
"""

Python = namedtuple("Python", ["version", "platform"])


def describe(executable):
    """The version and platform of a Python, or None if it does not run."""
    try:
        printed = subprocess.check_output([executable, "-c", DESCRIBE_YOURSELF], stderr=subprocess.PIPE)
        version, platform = json.loads(printed.decode())
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return Python(tuple(version), platform)


def obstacle(python, unpinned):
    """The message that says why this Python cannot be used, or None if it can."""
    if python.version < OLDEST_PYTHON:
        return TOO_OLD
    if python.platform == "win-arm64":
        return WINDOWS_ON_ARM
    if python.platform == "macosx-x86_64" and (python.version > NEWEST_INTEL_MAC_PYTHON or not unpinned):
        return INTEL_MAC
    if python.version > NEWEST_PINNED_PYTHON and not unpinned:
        return TOO_NEW
    return None


def fail(message, python):
    """Ends the program with a message about this Python."""
    version = "{}.{}".format(*python.version)
    sys.exit("Error: " + message.format(version=version, platform=python.platform, venv=VENV))


def read(path):
    """A file's text, which is empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with io.open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def was_moved():
    """Whether .venv was made in another place. Its scripts would still point there."""
    for line in read(VENV_CONFIG).splitlines():
        if line.startswith("command = "):
            return not line.endswith((" " + VENV, " " + os.path.realpath(VENV)))
    return False


def working_venv():
    """The Python of .venv, or None if that is missing, broken or moved."""
    if not os.path.isfile(VENV_CONFIG) or was_moved():
        return None
    return describe(VENV_PYTHON)


def is_barely_begun():
    """Whether .venv has only the empty folders and links with which a virtual environment starts."""
    if not os.path.isdir(VENV) or not {name.lower() for name in os.listdir(VENV)} <= VENV_FOLDERS:
        return False
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(VENV) for name in names]
    return all(os.path.islink(path) or os.path.getsize(path) == 0 for path in paths)


def remove_venv():
    """Deletes .venv. pyvenv.cfg goes last, so that after an interruption the rest is still known for what it is."""
    for name in sorted(os.listdir(VENV), key=lambda name: name == "pyvenv.cfg"):
        path = os.path.join(VENV, name)
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.remove(path)


def make_venv(python):
    """Makes .venv afresh, for the Python that runs this program."""
    if os.path.islink(VENV):
        os.remove(VENV)  # what it points to may be shared
    elif os.path.isfile(VENV_CONFIG) or is_barely_begun():
        print("Replacing .venv, which is unfinished, was moved or is of another Python.")
        remove_venv()
    elif os.path.exists(VENV):
        fail(NOT_A_VENV, python)
    options = ["--without-pip"] if shutil.which("uv") else []
    base_python = sys._base_executable  # sys.executable may have been in the old .venv
    if subprocess.call([base_python, "-m", "venv"] + options + [VENV]):
        fail(NO_VENV, python)


def installer():
    """The command that installs packages into .venv, or None if there is none."""
    if shutil.which("uv"):
        return ["uv", "pip", "install", "--python", VENV_PYTHON, "--no-binary", "tuttugo-sim"]  # which it must build
    if subprocess.run([VENV_PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0:
        return [VENV_PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    return None


def fingerprint(python):
    """Changes with anything that calls for installing again."""
    requirements = [read(os.path.join(PROJECT, name)) for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(json.dumps([PROJECT, python, requirements]).encode()).hexdigest()


def installed_extras(python):
    """The extras that .venv has, or None if it has no finished and current installation."""
    lines = read(RECEIPT).splitlines()
    if lines[:1] != [fingerprint(python)]:
        return None
    return set(lines[1:])


def install(python, extras, unpinned):
    """Installs the project and its extras into .venv, from wheels only."""
    print("Installing into .venv")
    if os.path.exists(RECEIPT):
        os.remove(RECEIPT)
    project = ".[{}]".format(",".join(sorted(extras))) if extras else "."
    pins = [] if unpinned else ["--constraint", "constraints.txt"]
    if subprocess.call(installer() + ["--quiet", "--only-binary", ":all:", "--editable", project] + pins, cwd=PROJECT):
        fail(NOT_INSTALLED, python)
    with open(RECEIPT, "w") as file:
        file.write("\n".join([fingerprint(python)] + sorted(extras)))


def main():
    """Keeps a .venv that serves, and replaces one that does not."""
    parser = argparse.ArgumentParser(description="Installs tuttugo-sim into .venv.")
    parser.add_argument("extras", nargs="*", help="any of notebook, cluster, dev and bench")
    parser.add_argument("--unpinned", action="store_true", help="allow other versions than those of constraints.txt")
    parser.add_argument("--this-python", action="store_true", help="replace a working .venv of another Python")
    options = parser.parse_args()

    this_python = describe(sys.executable)
    if this_python.version < (3, 7):  # what follows would fail in it
        fail(TOO_OLD, this_python)
    python = working_venv()
    if options.this_python and python != this_python:
        python = None
    extras = set(options.extras)
    installed = installed_extras(python)
    if installed is not None and extras <= installed:
        return

    if python is None or obstacle(python, options.unpinned) or not installer():
        python = this_python
        message = obstacle(python, options.unpinned)
        if message:
            fail(message, python)
        make_venv(python)
    install(python, extras | (installed or set()), options.unpinned)


if __name__ == "__main__":
    main()
