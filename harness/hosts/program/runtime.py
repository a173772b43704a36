"""Finds the program that a command starts, and the files that the sandbox must open for it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mk_tourney.harness.entries.files import real_path
from mk_tourney.harness.hosts.process import HostProcess
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.errors import Refused
from mk_tourney.harness.sandbox.confine import Grant

_SYSTEM_CODE = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")  # with the loader of every program
_SYSTEM_DATA = ("/usr/share", "/usr/local/share", "/etc/ssl/openssl.cnf", "/etc/crypto-policies")
_BUILD_TOOLS = ("/usr/local/bin", "/usr/bin", "/bin")
_FOR_COMPILERS = ("/usr/libexec", "/usr/include", "/usr/local/include")
# Left alone, a JVM sizes itself to the machine, keeps files in /tmp and warns on standard output.
_JAVA_OPTIONS = (
    "-XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData -Xmx{memory}m "
    "-Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr "
    "-Djava.io.tmpdir={temporary}"
)


class Runtime(NamedTuple):
    command: list[str]
    grant: Grant
    environment: dict[str, str]


def runtime_for(
    command: Sequence[str], host: HostProcess, source: Source, is_build: bool
) -> Runtime:
    name, own = command[0], [str(host.folder.top), source.path]
    if "/" in name or ((host.folder.cwd / name).is_file() and not shutil.which(name)):
        program = host.folder.cwd / name
        if not (
            program.is_file() and any(map(real_path(program).is_relative_to, map(real_path, own)))
        ):
            raise Refused(
                f"{name[:80]} is not among its files. Name one of those, or a program such as node"
            )
        code = []
    else:
        program = _installed(name)
        code = [str(program), *_folders_of(program)]
    tools = [*_BUILD_TOOLS, *_FOR_COMPILERS, str(program.parent)] if is_build else []
    data = [*_SYSTEM_DATA, *map(str, Path("/etc").glob("java*")), f"{sys.prefix}/pyvenv.cfg"]
    java = _JAVA_OPTIONS.format(
        memory=host.limits.memory * 3 // 4, temporary=shlex.quote(str(host.folder.temporary))
    )
    return Runtime(
        [str(program), *command[1:]],
        Grant(data, executable=[*own, *code, *_SYSTEM_CODE, *tools], may_fork=is_build),
        {
            "PATH": os.pathsep.join([str(program.parent), *_BUILD_TOOLS]),
            "JAVA_TOOL_OPTIONS": java,
            "LANG": "C.UTF-8",
        },
    )


@cache
def _installed(name: str) -> Path:
    """Return the program itself, past any version manager: that would need the home folder."""
    found = sys.executable if name in ("python", "python3") else shutil.which(name)
    if found is None:
        raise Refused(
            f"it needs {name[:80]}, which is not installed: whoever runs mk-tourney must put "
            "it on PATH"
        )
    if (rustup := shutil.which("rustup")) and Path(rustup).samefile(found):
        asked = subprocess.run([rustup, "which", name], cwd="/", capture_output=True, text=True)
        found = asked.stdout.strip() or found
    return Path(found)


def _folders_of(program: Path) -> list[str]:
    """Return the libraries that were installed with a program, and nothing else near it."""
    prefix = real_path(program).parent.parent
    if (prefix / "release").is_file():  # a Java runtime
        return [str(prefix)]
    return [str(prefix / folder) for folder in ("lib", "lib64", "libexec", "include")]
