"""Executes an environment's files so that several environments can share one process.

Each execution is a package of its own, and `import tests` inside it finds the environment's
own `tests`, whatever else in the process has that name. `import envoi` gives Tiltyard.
"""

import builtins
import contextlib
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import itertools
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from tiltyard.core.errors import UsageError
from tiltyard.projects.declare import Declarations, collect

_numbers = itertools.count()
_sources: dict[str, "Source"] = {}
_imported: dict[str, set[str]] = {}  # by package, since a search of all modules is slow


class Source:
    """An environment's main file and its neighbours. Later edits do not reach it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.code: dict[str, CodeType] = {}

    def execute(self) -> tuple[ModuleType, Declarations]:
        """Run the main file afresh, or raise a `UsageError` that names the line at fault."""
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)
        package = f"_tiltyard_environment_{next(_numbers)}"
        _sources[package] = self
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(self.file.parent)]
        name = f"{package}.{self.file.stem.replace('.', '_')}"
        loader = _Loader(name, str(self.file))
        spec = importlib.util.spec_from_loader(name, loader, is_package=False)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            with collect() as declarations, self._importable(declarations):
                loader.exec_module(module)
        except (Exception, SystemExit) as error:
            forget(module)
            raise UsageError(f"Cannot load {self._where(error)}: {_describe(error)}") from error
        return module, declarations

    @contextlib.contextmanager
    def _importable(self, declarations: Declarations) -> Iterator[None]:
        """Serve `importlib` and changes to `sys.path`, which go round the scoped `import`.

        A neighbour that declared tests is dropped from Python's cache, so that the next
        execution declares them again.
        """
        folder, known = str(self.file.parent), set(sys.modules)
        sys.path.append(folder)
        try:
            yield
        finally:
            del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
            sys.path[:] = dict.fromkeys(sys.path)
            handlers = [test.handler for test in declarations.tests.values()]
            handlers += declarations.hooks.values()
            declaring = {handler.function.__module__.partition(".")[0] for handler in handlers}
            for top in declaring - known:
                _drop(top)

    def offers(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name == "tiltyard":
            return False
        path = self.file.parent / name
        return path.with_suffix(".py").is_file() or any(path.glob("**/*.py"))

    def _where(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in self.code]
        return f"{own[-1].filename}, line {own[-1].lineno}" if own else str(self.file)


def forget(module: ModuleType) -> None:
    """Drop one execution's modules."""
    package = module.__name__.partition(".")[0]
    _sources.pop(package, None)
    for name in (package, module.__name__, *_imported.pop(package, ())):
        sys.modules.pop(name, None)


def _drop(package: str) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]


def _describe(error: BaseException) -> str:
    return str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        source = _sources[package]

        def import_(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            top = name.partition(".")[0]
            if level == 0 and top == "envoi":
                return importlib.import_module("tiltyard")
            if level == 0 and source.offers(top):
                found = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
                return found if fromlist else sys.modules[f"{package}.{top}"]
            return builtins.__import__(name, globals, locals, fromlist, level)

        if self.path not in source.code:
            text = self.get_data(self.path)
            source.code[self.path] = compile(text, self.path, "exec", dont_inherit=True)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_}
        exec(source.code[self.path], vars(module))


class _Finder(importlib.abc.MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if (package := fullname.partition(".")[0]) not in _sources:
            return None
        _imported.setdefault(package, set()).add(fullname)
        spec = importlib.machinery.PathFinder.find_spec(fullname, path)
        if spec and spec.origin and spec.origin.endswith(".py"):
            spec.loader = _Loader(fullname, spec.origin)
        return spec


_finder = _Finder()
