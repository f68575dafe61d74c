"""Which language a file's name stands for."""

from pathlib import PurePosixPath

# Endings start with a dot; the rest are whole names.
_NAMES = {
    "python": ".py .pyi .pyw sconstruct sconscript",
    "javascript": ".js .jsx .mjs .cjs",
    "typescript": ".ts .mts .cts",
    "tsx": ".tsx",
    "go": ".go",
    "rust": ".rs",
    "java": ".java",
    "c": ".c .h",
    "cpp": ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp .cu .cuh .ino",
    "swift": ".swift",
    "assembly": ".asm .s",
    "batch": ".bat .cmd",
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "csharp": ".cs",
    "css": ".css .scss .sass .less",
    "cython": ".pyx .pxd",
    "dart": ".dart",
    "dockerfile": ".dockerfile dockerfile containerfile",
    "elixir": ".ex .exs",
    "elm": ".elm",
    "erlang": ".erl .hrl",
    "fortran": ".f90 .f95 .f03",
    "fsharp": ".fs .fsx",
    "graphql": ".graphql .gql",
    "groovy": ".groovy .gradle jenkinsfile",
    "haskell": ".hs",
    "ini": ".ini .cfg .conf .properties go.mod procfile requirements.txt",
    "julia": ".jl",
    "kotlin": ".kt .kts",
    "lisp": ".lisp .el .scm .rkt",
    "lua": ".lua",
    "make": ".mk makefile gnumakefile justfile",
    "nim": ".nim",
    "nix": ".nix",
    "objective-c": ".m .mm",
    "ocaml": ".ml .mli",
    "perl": ".pl .pm",
    "php": ".php",
    "powershell": ".ps1 .psm1",
    "protobuf": ".proto .thrift",
    "r": ".r",
    "ruby": ".rb .rake .gemspec gemfile rakefile podfile vagrantfile",
    "scala": ".scala .sbt",
    "shader": ".glsl .hlsl .wgsl .metal",
    "shell": ".sh .bash .zsh .fish",
    "solidity": ".sol",
    "sql": ".sql",
    "starlark": ".bzl .bazel",
    "svelte": ".svelte",
    "terraform": ".tf .hcl",
    "toml": ".toml pipfile",
    "verilog": ".v .sv .vhd",
    "vim": ".vim",
    "visual-basic": ".vb",
    "vue": ".vue",
    "xml": "pom.xml .csproj",
    "yaml": ".yaml .yml",
    "zig": ".zig",
}
_LANGUAGES = {name: language for language, names in _NAMES.items() for name in names.split()}


def file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def language_of(path: str) -> str | None:
    name = file_name(path).lower()
    if name.startswith("dockerfile.") and not name.endswith((".md", ".txt")):
        return "dockerfile"
    return _LANGUAGES.get(name) or _LANGUAGES.get(PurePosixPath(name).suffix)


def is_code(name: str) -> bool:
    """Whether a file of this name holds source code or configuration."""
    return language_of(name) is not None
