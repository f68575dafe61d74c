"""Finds the source that an import names, by each language's rules."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_GO_STANDARD = re.compile(
    "archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|io|log|math|mime"
    "|net|os|path|regexp|runtime|sync|testing|text|time|unicode|context|errors|strings|bytes|sort"
)
_RELEASE_SUFFIX = re.compile(r"[-_~ ](?:v?\d.*|main|master)$")
_RUST_ROOTS = ("lib.rs", "main.rs")


class ModulePaths:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = frozenset(paths)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._go_packages: dict[str, str] = {}
        self._roots = sorted({path.partition("/")[0] for path in paths})
        for path in sorted(paths):
            folder, name = posixpath.split(path)
            self._by_name[name].append(path)
            # A package is a folder; the file named after it, or else its first, stands for it.
            if name == f"{posixpath.basename(folder)}.go":
                self._go_packages[folder] = path
            elif name.endswith(".go") and not name.endswith("_test.go"):
                self._go_packages.setdefault(folder, path)

    def find(self, module: str, importer: str, language: str) -> str | None:
        finder = {
            "python": self._python,
            "javascript": self._script,
            "typescript": self._script,
            "tsx": self._script,
            "go": self._go,
            "rust": self._rust,
            "java": self._java,
            "c": self._header,
            "cpp": self._header,
        }.get(language)
        return finder(module, importer) if finder and module else None

    def child(self, module: str, name: str) -> str | None:
        """The submodule `name` of the module in the source `module`."""
        folder, file = posixpath.split(module)
        if file in ("__init__.py", "__init__.pyi"):
            return self._python_file(posixpath.join(folder, name))
        if not file.endswith(".rs"):
            return None
        is_root = posixpath.basename(folder) in ("tests", "examples", "benches", "bin")
        return self._rust_file(f"{folder if is_root else _rust_folder(module)}/{name}")

    def _first(self, candidates: Iterable[str]) -> str | None:
        return next((path for path in candidates if path in self._paths), None)

    def _ending(self, suffix: str) -> list[str]:
        named = self._by_name.get(posixpath.basename(suffix), ())
        return [path for path in named if f"/{path}".endswith(f"/{suffix}")]

    def _python_file(self, stem: str) -> str | None:
        return self._first(stem + end for end in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"))

    def _python(self, module: str, importer: str) -> str | None:
        dotted = module.lstrip(".")
        relative, level = dotted.replace(".", "/"), len(module) - len(dotted)
        if level:
            base = posixpath.join(importer, *[".."] * level, relative)
            return self._python_file(posixpath.normpath(base))
        if dotted.partition(".")[0] in sys.stdlib_module_names:
            return None
        # An import starts in a folder that is not itself a package.
        found = [
            path
            for end in ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
            for path in self._ending(relative + end)
            if not self._is_package(path.removesuffix(relative + end))
        ]
        return nearest(found, importer) or self._renamed_package(relative)

    def _is_package(self, folder: str) -> bool:
        # The indexed folder may hold a stray __init__.py and still be where imports start.
        return folder.count("/") > 1 and f"{folder}__init__.py" in self._paths

    def _renamed_package(self, relative: str) -> str | None:
        """The indexed folder is a package, under a name such as `requests-2.33`."""
        package, slash, rest = relative.partition("/")
        for root in self._roots:
            name = _RELEASE_SUFFIX.sub("", root).replace("-", "_")
            if name == package and f"{root}/__init__.py" in self._paths:
                return self._python_file(root + slash + rest)
        return None

    def _script(self, module: str, importer: str) -> str | None:
        stem, ending = posixpath.splitext(module)
        # TypeScript imports `./a.js` and means `./a.ts`.
        stem = stem if ending in _SCRIPT_ENDINGS else module.rstrip("/")
        names = [
            module,
            *(stem + index + end for index in ("", "/index") for end in _SCRIPT_ENDINGS),
        ]
        if module.startswith("."):
            folder = posixpath.dirname(importer)
            return self._first(posixpath.normpath(posixpath.join(folder, name)) for name in names)
        if module.startswith(("@/", "~/", "src/")):
            names = [name.partition("/")[2] for name in names if "/" in name]
            folders = (base + src for base in _ancestors(importer) for src in ("/src", ""))
            return self._first(f"{folder}/{name}" for folder in folders for name in names)
        # A package of a monorepo, or a package that imports itself by name.
        package, _, inner = stem.removeprefix("@").partition("/")
        if module.startswith("@"):
            package, _, inner = inner.partition("/")
        bases = [
            f"packages/{package}/src/{inner}".rstrip("/"),
            f"{package}/src/{inner}".rstrip("/"),
        ]
        ends = [index + end for index in ("", "/index") for end in _SCRIPT_ENDINGS]
        return nearest(
            [p for base in bases for end in ends for p in self._ending(base + end)], importer
        )

    def _go(self, module: str, importer: str) -> str | None:
        """Without go.mod's text, the module's own prefix is whatever leaves a known folder."""
        steps = module.split("/")
        hosted = "." in steps[0]
        if _GO_STANDARD.fullmatch(steps[0]) and steps[0] != importer.partition("/")[0]:
            return None
        bases = _ancestors(importer)
        for start in range(min(2, len(steps) - 1) if hosted else 1, len(steps)):
            for base in bases:
                if found := self._go_packages.get("/".join([base, *steps[start:]])):
                    return found
        top = next((base for base in bases if posixpath.basename(base) == steps[-1]), None)
        return self._go_packages.get(top) if top else None

    def _rust_file(self, stem: str) -> str | None:
        return self._first((f"{stem}.rs", f"{stem}/mod.rs"))

    def _rust(self, module: str, importer: str) -> str | None:
        current: str | None = importer
        for index, step in enumerate(module.split("::")):
            if current is None:
                break
            if step == "crate":
                roots = (
                    f"{folder}/{name}" for folder in _ancestors(importer) for name in _RUST_ROOTS
                )
                # A file in tests/ or examples/ is the root of a crate of its own.
                current = self._first(roots) or importer
            elif step == "super":
                above = posixpath.dirname(_rust_folder(current))
                current = self._rust_file(above) or self._first(f"{above}/{n}" for n in _RUST_ROOTS)
            elif step != "self":
                current = self.child(current, step) or (None if index else self._crate(step))
        return current

    def _crate(self, name: str) -> str | None:
        names = dict.fromkeys((name, name.replace("_", "-")))
        return next((path for name in names for path in self._ending(f"{name}/src/lib.rs")), None)

    def _java(self, module: str, importer: str) -> str | None:
        file = module.replace(".", "/") + ".java"
        named = self._by_name.get(posixpath.basename(file), ())
        # The indexed folder may lie inside the package tree.
        return nearest(self._ending(file) or [p for p in named if file.endswith(f"/{p}")], importer)

    def _header(self, module: str, importer: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
        return self._first([beside]) or nearest(self._ending(module), importer)


def nearest(paths: Sequence[str], to: str) -> str | None:
    """The path that shares the most folders with `to`; among equals, the least deep."""
    steps = to.split("/")

    def distance(path: str) -> tuple[int, int]:
        shared = posixpath.commonprefix([steps, path.split("/")])
        return -len(shared), path.count("/")

    return min(paths, key=distance, default=None)


def _ancestors(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(len(steps) - 1, 0, -1)]


def _rust_folder(path: str) -> str:
    """Where the submodules of a Rust file lie."""
    folder, name = posixpath.split(path)
    return folder if name in (*_RUST_ROOTS, "mod.rs") else path.removesuffix(".rs")
