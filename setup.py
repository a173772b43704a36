"""Compiles each module that has a .pxd file beside it. Everything else is in pyproject.toml.

Set MK_TOURNEY_INTERPRETED=1 to skip compiling, as happens by itself without a C compiler.
"""

import os
import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

FOLDERS = ("engine", "bots", "harness")
STAGE = Path("build/cython")
# These .pxd files are whole C versions of their modules, which are not compiled.
HEADER_ONLY = {"engine/bits.pxd", "engine/codes.pxd", "bots/evaluator/layers.pxd"}
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy; the C types are in the .pxd files
    "infer_types": True,
    "auto_pickle": False,
    "cdivision": True,  # nothing negative is divided
}
# Fused multiply-add would round differently from the interpreted build.
FLAGS = [] if sys.platform == "win32" else ["-O2", "-ftree-vectorize", "-g0", "-ffp-contract=off"]


def packages() -> list[str]:
    found = (path.parent for folder in FOLDERS for path in Path(folder).rglob("__init__.py"))
    return [
        ".".join(("mk_tourney", *path.parts)) for path in found if "submitted" not in path.parts
    ]


def declarations() -> list[Path]:
    return sorted(path for folder in FOLDERS for path in Path(folder).rglob("*.pxd"))


def extensions() -> list[Extension]:
    if os.environ.get("MK_TOURNEY_INTERPRETED") == "1":
        return []
    return [
        Extension(
            ".".join(("mk_tourney", *path.with_suffix("").parts)),
            [path.with_suffix(".py").as_posix()],
            extra_compile_args=FLAGS,
        )
        for path in declarations()
        if path.as_posix() not in HEADER_ONLY
    ]


class CompileAllOrNothing(build_ext):
    """Compiled modules call each other in C, so one that fails takes the rest with it."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"mk-tourney will run interpreted, and slower: {error}", file=sys.stderr)
            for extension in self.extensions:
                built = Path(self.build_lib, self.get_ext_filename(extension.name))
                built.unlink(missing_ok=True)
            self.extensions.clear()

    def build_extensions(self) -> None:
        from Cython.Build import cythonize

        # Cython finds a cimport by its dotted name, so it needs the installed layout.
        for declaration in declarations():
            folder = STAGE / "mk_tourney" / declaration.parent
            folder.mkdir(parents=True, exist_ok=True)
            for source in declaration, declaration.with_suffix(".py"):
                shutil.copy2(source, folder)
        for folder, _, _ in os.walk(STAGE / "mk_tourney"):
            Path(folder, "__init__.py").touch()
        for extension in self.extensions:
            staged = Extension(extension.name, [str(STAGE / "mk_tourney" / extension.sources[0])])
            # Forced, because a restored file can be older than the C made from its successor.
            (translated,) = cythonize(
                [staged], force=True, include_path=[str(STAGE)], compiler_directives=DIRECTIVES
            )
            extension.sources = translated.sources
        super().build_extensions()


setup(packages=packages(), ext_modules=extensions(), cmdclass={"build_ext": CompileAllOrNothing})
