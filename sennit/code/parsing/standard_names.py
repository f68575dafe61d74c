"""Names that belong to a language or its standard library, not to a repository."""

import builtins


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PYTHON = frozenset(dir(builtins))
JAVASCRIPT = _names(
    """Array ArrayBuffer Awaited BigInt Boolean Buffer Date Error Exclude Extract Function Infinity
    InstanceType Intl Iterable Iterator JSON Map Math NaN NonNullable Number Object Omit Parameters
    Partial Pick Promise PromiseLike PropertyKey Proxy RangeError Readonly ReadonlyArray Record
    Reflect RegExp Required ReturnType Set String Symbol SyntaxError TypeError URL Uint8Array
    WeakMap WeakSet afterEach any arguments beforeEach bigint boolean clearInterval clearTimeout
    console decodeURIComponent describe document encodeURIComponent exports expect fetch globalThis
    import isFinite isNaN it module number parseFloat parseInt process require setImmediate
    setInterval setTimeout string test undefined unknown window"""
)
GO = _names(
    """any append bool byte cap clear close comparable complex complex128 complex64 copy delete
    error float32 float64 imag int int16 int32 int64 int8 len make map max min new panic print
    println real recover rune string uint uint16 uint32 uint64 uint8 uintptr"""
)
RUST = _names(
    """AsMut AsRef Box Clone Copy Debug Default Drop Eq Err Fn FnMut FnOnce From Hash Into
    IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync
    ToString TryFrom Vec alloc assert assert_eq assert_ne bool cfg char concat core dbg debug_assert
    debug_assert_eq drop eprintln f32 f64 format i16 i32 i64 i8 isize matches panic print println
    std str stringify todo u16 u32 u64 u8 unimplemented unreachable usize vec write writeln"""
)
JAVA = _names(
    """AutoCloseable Boolean Byte CharSequence Character Class Comparable Deprecated Double Enum
    Error Exception Float FunctionalInterface IllegalArgumentException IllegalStateException Integer
    InterruptedException Iterable Long Math NullPointerException Number Object Override Runnable
    RuntimeException Short String StringBuilder SuppressWarnings System Thread Throwable
    UnsupportedOperationException Void boolean byte char double float int java javax long var"""
)
C = _names(
    """EOF FILE NULL abort assert bool calloc char const_cast double dynamic_cast exit fclose fflush
    float fopen fprintf fputs fread free fwrite int long malloc memcmp memcpy memmove memset printf
    puts realloc reinterpret_cast size_t snprintf sprintf static_cast std strchr strcmp strcpy
    strdup strlen strncmp strncpy va_end va_list va_start void"""
)
SWIFT = _names(
    """Any AnyObject Array Bool CaseIterable Character Codable Comparable Data Date Decodable
    Dictionary Double Encodable Equatable Error Float Hashable Identifiable Int MainActor Never
    Optional Result Sendable Set String Task UInt URL UUID Void abs assert defer fatalError max min
    precondition print zip"""
)

# Lower case and without underscores, so that one list serves every naming style.
_COMMON_METHODS = _names(
    """accept acquire add addall addeventlistener all and andthen any append apply asbytes asmut
    asptr asref assign asslice asstr astype at await back begin bind borrow borrowmut build bytes
    call cancel capitalize cast catch chain charat charcodeat chars clear clone cloned close cmp
    collect compare compareto compile concat connect contains containskey copied copy count critical
    cstr data debug decode default delete difference discard done drain dump dumps each emit emplace
    emplaceback empty encode end endswith entries entry enumerate eq equals erase err error errorf
    every exception exec execute exists exit expect extend fatal fatalf fetch fileno fill filter
    filtermap finally find findall findindex finditer first flat flatmap flatten flush fmt fold
    foreach format from front get getclass getkey getmessage getmut getname gettime getvalue group
    groupdict groups has hash hashcode hasnext hasownproperty hasprefix hassuffix hexdigest includes
    index indexof info init insert intersection into intoiter invoke is isalnum isalpha isatty
    isdigit isdir isempty isfile isnone isoformat ispresent issome isspace items iter iterator
    itermut join keys kill last lastindexof len length less listen load loads lock log lookup lower
    lstrip map maperr match max merge min mkdir name new next notify now of ok okor on once open or
    orelse parse partition peek poll pop popback popitem popleft print printf println push pushback
    pushstr put range read readinto readline readlines readtext recv reduce register release remove
    removeall rename repeat replace replaceall reserve reset resize resolve result rev reverse rfind
    rpartition rsplit rstrip run save scan search seek send set setdefault setvalue shift shutdown
    size skip sleep slice some sort sorted splice split splitlines start startswith stat stop store
    str stream strftime string strip sub submit substr substring sum swap take tell test then title
    toarray tolist tolowercase toowned tostring touppercase tovec trim truncate tryrecv type union
    unlink unlock unshift unwrap unwrapor unwraporelse update upper value valueof values
    wait warn warning write writelines writestring writetext zip"""
)


def is_common_method(name: str) -> bool:
    return name.startswith("__") or name.lower().replace("_", "") in _COMMON_METHODS
