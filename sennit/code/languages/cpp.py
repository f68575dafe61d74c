"""C++, which is resolved as C is."""

from dataclasses import replace

from sennit.code.language import Language
from sennit.code.languages.c import GRAMMAR, C

CPP = Language(
    "cpp",
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp .cu .cuh .ino .h",
    replace(
        GRAMMAR, loader="tree_sitter_cpp:language", queries=("cpp.scm", "c.scm"), has_methods=True
    ),
    rules=C.rules,
    dialect_signs=r"^[ \t]*(?:namespace\b[ \w:]*(?:\{|$)|template ?<|class \w+[ \w:]*(?:[{;]|$)"
    r"|using namespace |(?:public|private|protected):|#include <\w+>|[\w<>*& ]{0,80}\w::[~\w])",
    dialect_signs_suffice=True,
    test_code=r"TEST(?:_[FP]|_CASE)?\(",
    raises="throw",
)
