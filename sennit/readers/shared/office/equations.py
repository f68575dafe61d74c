"""Equations on one line, as `(a+b)/2` and `x^2`: from Office's markup, and from MathML."""

from collections.abc import Callable

from lxml.etree import _Element as Element

from sennit.readers.shared.inline import APART, grouped
from sennit.readers.shared.office.xml_parts import children, local_name, value

# What MathML puts between factors, and after a function's name.
_INVISIBLE = str.maketrans(dict.fromkeys("\u2061\u2062\u2063\u2064", APART))
_SCRIPTS = {
    "msup": "^", "mover": "^", "msub": "_", "munder": "_", "msubsup": "_^", "munderover": "_^",
}  # fmt: skip


def office_math(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr"):
        return ""
    parts: dict[str, list[str]] = {}
    inner = [(local_name(child), office_math(child)) for child in children(element)]
    for key, text in inner:
        parts.setdefault(key, []).append(text)

    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else value(found)

    whole = _office_structure(name, parts, setting)
    return "".join(text for _, text in inner) if whole is None else f"{APART}{whole}{APART}"


def _office_structure(
    name: str, parts: dict[str, list[str]], setting: Callable[[str, str], str]
) -> str | None:
    def part(key: str) -> str:
        return "".join(parts.get(key, ()))

    base, scripts = part("e"), _script("_", part("sub")) + _script("^", part("sup"))
    match name:
        case "f":
            return _fraction(part("num"), part("den"), barred=setting("type", "") != "noBar")
        case "sSup" | "sSub" | "sSubSup":
            return grouped(base) + scripts
        case "sPre" | "nary":
            return f"{setting('chr', '∫') if name == 'nary' else ''}{scripts} {base}"
        case "limLow" | "limUpp":
            return base + _script("_" if name == "limLow" else "^", part("lim"))
        case "rad":
            return _root(base, part("deg"))
        case "d":
            inside = setting("sepChr", "|").join(parts.get("e", ()))
            return f"{setting('begChr', '(')}{inside}{setting('endChr', ')')}"
        case "func":
            return f"{part('fName')}{APART}{base}"
        case "acc" | "bar":
            return grouped(base) + setting("chr", "\u0302" if name == "acc" else "\u0305")
        case "mr":
            return ", ".join(parts.get("e", ()))
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(parts.get("mr") or parts.get("e") or parts.get("oMath", ()))
    return None


def mathml(element: Element) -> str:
    name = local_name(element)
    if name in {"annotation", "annotation-xml", "mphantom"}:
        return ""
    parts = [mathml(child) for child in children(element)]
    text = _mathml_structure(name, parts, element)
    if text is not None:
        return f"{APART}{text}{APART}"
    text = ((element.text or "").strip() + "".join(parts)).translate(_INVISIBLE)
    # A number, or a name of several letters, must not run into its neighbour.
    is_word = name == "mtext" or (name == "mi" and len(text) > 1)
    return f"{APART}{text}{APART}" if is_word else text


def _mathml_structure(name: str, parts: list[str], element: Element) -> str | None:
    first, second, *_ = *parts, "", ""
    match name:
        case "mfrac":
            return _fraction(first, second, barred=element.get("linethickness") not in {"0", "0px"})
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtr":
            return ", ".join(parts)
        case "mtable":
            return "; ".join(parts)
        case "mmultiscripts":
            after = [local_name(child) for child in children(element)] + ["mprescripts"]
            cut = after.index("mprescripts")
            before, behind = (
                "".join(map(_script, "_^", s)) for s in (parts[cut + 1 :], parts[1:cut])
            )
            return f"{before}{APART}{first}{behind}"
    if name in _SCRIPTS:
        return grouped(first) + "".join(map(_script, _SCRIPTS[name], parts[1:]))
    return None


def _fraction(top: str, bottom: str, *, barred: bool) -> str:
    return f"{grouped(top)}/{grouped(bottom)}" if barred else f"{top}; {bottom}"


def _root(base: str, degree: str) -> str:
    return f"{grouped(base)}^(1/{grouped(degree)})" if degree else f"√{grouped(base)}"


def _script(sign: str, text: str) -> str:
    return sign + grouped(text) if text else ""
