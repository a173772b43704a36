"""What a compiler or a program printed before it failed."""

import re

from mk_tourney.harness.hosts.process import HostProcess


def readable_output(printed: bytes, host: HostProcess) -> str:
    """Return what a program printed, less its folder and the JVM's echo of its options."""
    text = printed.decode(errors="replace").replace(f"{host.folder.files}/", "")
    lines = [line for line in text.splitlines() if "JAVA_TOOL_OPTIONS" not in line]
    return "\n".join(lines).strip()


def headline(printed: str) -> str:
    """Return the line that is likeliest to tell a person what went wrong."""
    lines = [line.strip() for line in printed.splitlines()]
    named = [line for line in lines if re.search(r"(?i)(error|exception)\b[:\[ ]|panicked", line)]
    return (named or lines[-1:] or [""])[0]
