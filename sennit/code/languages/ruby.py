"""Ruby."""

import posixpath
from collections.abc import Iterator

from sennit.code.language import QUOTED, Grammar, Language, Rules
from sennit.code.module_paths import Files, nearest
from sennit.code.names import UNKNOWN
from sennit.core.types.sources import Import

_BUILTINS = """ArgumentError Array Class Comparable Dir ENV Enumerable Exception File Float Hash IO
Integer Kernel Math Module Object Proc Regexp RuntimeError Set StandardError String Struct Symbol
Thread Time alias_method attr_accessor attr_reader attr_writer autoload block_given? define_method
extend include lambda loop module_function prepend private proc protected public puts raise require
require_relative"""
_COMMON_METHODS = """any? bytesize chomp class compact detect dig downcase dup each_key each_pair
each_value each_with_index each_with_object empty? end_with? eql? flat_map force_encoding freeze
gsub gsub! has_key? include? inject inspect is_a? key? kind_of? match? member? merge! message nil?
read reject respond_to? rewind select sort_by start_with? tap times to_a to_ary to_f to_h to_hash
to_i to_s to_str to_sym tr uniq upcase values_at"""


def _imports(statement: str) -> Iterator[Import]:
    if quoted := QUOTED.search(statement):
        relative = statement.startswith("require_relative")
        yield Import("./" * relative + quoted[1].removesuffix(".rb"))


def _find_module(files: Files, module: str, importer: str) -> str | None:
    if module.startswith("."):
        return files.first([posixpath.normpath(posixpath.join(importer, "..", f"{module}.rb"))])
    # A gem's load path is its `lib`, and that of its tests is their own folder.
    tops = ("lib", "test", "spec", *files.roots)
    return nearest([path for top in tops for path in files.ending(f"{top}/{module}.rb")], importer)


RUBY = Language(
    "ruby",
    ".rb .rake .gemspec gemfile rakefile podfile vagrantfile",
    Grammar(
        "tree_sitter_ruby:language",
        ("ruby.scm",),
        _imports,
        frozenset(_BUILTINS.split()),
        shapes={
            **dict.fromkeys(("constant", "instance_variable", "setter", "operator"), "name"),
            **dict.fromkeys(("hash", "integer", "string_array", "symbol_array"), "literal"),
            "call": "invocation",
            "scope_resolution": "member",
        },
        constructor="new",
    ),
    rules=Rules(
        _find_module,
        is_global=lambda path, symbol: symbol.name == symbol.qualified,
        returned_type=lambda function: (UNKNOWN,),
        constructors=lambda type_name: ("initialize",),
        common_methods=frozenset(_COMMON_METHODS.split()),
        implicit_self=True,
        open_types=True,
        open_namespaces=True,
        reopens=True,
    ),
    signs=r"require(?:_relative)? ['\"]|def [\w.?!]+(?:\(.*\))?$|end$|.* do(?: \|.*\|)?$",
    signs_are_loose=True,
    frame_ending="rb",
)
