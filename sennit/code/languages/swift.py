"""Swift."""

from sennit.code.language import Grammar, Language, Rules
from sennit.core.types.sources import Import

_BUILTINS = """Any AnyObject Array Bool CaseIterable Character Codable Comparable Data Date
Decodable Dictionary Double Encodable Equatable Error Float Hashable Identifiable Int MainActor
Never Optional Result Sendable Set String Task UInt URL UUID Void abs assert defer fatalError max
min precondition print zip"""

SWIFT = Language(
    "swift",
    ".swift",
    Grammar(
        "tree_sitter_swift:language",
        ("swift.scm",),
        lambda statement: [Import(statement.split()[-1].partition(".")[0])],
        frozenset(_BUILTINS.split()),
        shapes={"user_type": "dotted_type"},
    ),
    rules=Rules(
        is_global=lambda path, symbol: True,
        constructors=lambda type_name: ("init",),
        implicit_self=True,
        open_types=True,
    ),
    signs=r"import (?:Foundation|UIKit|SwiftUI|XCTest)$"
    r"|(?:guard|if) let \w+ (?:=.*)?(?:else )?\{"
    r"|(?:[@\w]+ )*func \w+(?:<.*>)?\((?:(?:\w+ )?\w+: |\) (?:->|throws|async))"
    r"|(?:public )?(?:extension|protocol) \w+.*\{|(?:public )?init\(",
    raises="throw|fatalError",
    frame_ending="swift",
    # As lldb and Apple's crash reports print them.
    frame_prefix=r"^(?:(?:\* )?frame #\d+: \S+ [^`]+`|\d+ +\S+ +0x[\da-f]+ )"
    r"(?:static |closure #\d+ in )?([\w:~.]+)",
)
