"""Make a stranger's text fit to publish: short, visible and silent about this machine."""

import re

from mk_tourney.harness.text import printable

_QUOTED_PATH = re.compile(r"""(["'])(/(?:(?!\1)[^\n<>])+)(?=\1)""")
# A folder's name may hold spaces, but not at its ends, and not after what looks like a file.
_FOLDER = r"""(?! )(?:(?!\.py\W)[^/\n"<>:]){1,255}(?<![ '])/+"""
_BARE_PATH = re.compile(
    rf"""(?<![^\s"'`(\[{{=:,;>])(?:file://)?/[\w.-]+/+(?:{_FOLDER})*(?=[\w.])|(?<=<)/(?:{_FOLDER})+"""
)
_ADDRESS = re.compile(r" at 0x[0-9a-f]{6,}")


def without_paths(text: str) -> str:
    """Cut each absolute path down to its file, and drop addresses, which differ run by run.

    >>> without_paths('File "/home/ada/my bots/cy.py", line 3: 1/2 of <Cy at 0x7f3a5c2e10>')
    'File "cy.py", line 3: 1/2 of <Cy>'
    """
    text = _QUOTED_PATH.sub(lambda found: found[1] + _last_part(found[2]), text)
    return _ADDRESS.sub("", _BARE_PATH.sub("", text))


def _last_part(path: str) -> str:
    *folders, name = path.rstrip("/").split("/")
    return f"{folders[-1]}/{name}".lstrip("/") if name == "__init__.py" else name


def one_line(text: str, limit: int) -> str:
    """
    >>> one_line("far\\n  too long", 8)
    'far too…'
    """
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def last_lines(text: str, limit: int) -> str:
    """Keep the end of a long text, which is where a traceback names the culprit."""
    text = printable(text).rstrip()
    return text if len(text) <= limit else "…" + text[1 - limit :]
