"""The methods of strings, and the text of a value."""

from plywise.jit.frontend.library.registry import Dynamic, implements, method, methods
from plywise.jit.frontend.runtime import containers, integers, iteration, strings
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline

WHITESPACE = " \t\n\r\x0b\x0c\x1c\x1d\x1e\x1f"
DIGITS = "0123456789abcdef"

implements(ord)(strings.code_of)
implements(chr)(strings.character)
methods(str, join=iteration.join, lower=strings.lower, upper=strings.upper)


def digits_of(number: Dynamic, base: int, prefix: str = "") -> str:
    rest, digits = abs(number), []
    while rest >= base:
        digits.append(DIGITS[rest % base])
        rest //= base
    return ("-" if number < 0 else "") + prefix + DIGITS[rest] + "".join(digits[::-1])


@implements(bin)
def binary(number: Dynamic) -> str:
    return digits_of(number, 2, "0b")


@implements(str)
def to_text(value: Dynamic = "") -> Dynamic:
    if strings.is_text(value):
        return value
    return digits_of(int(value), 10) if integers.is_plain_integer(value) else representation(value)


@implements(repr)
def representation(value: Dynamic) -> str:
    if value is None or value is True or value is False:
        return "None" if value is None else "True" if value else "False"
    if strings.is_text(value) and all(" " <= one <= "~" and one not in "'\\" for one in value):
        return f"'{value}'"
    if integers.may_be_numpys():
        raise Unsupported
    if integers.is_plain_integer(value):
        return digits_of(value, 10)
    if not (isinstance(value, list) or containers.is_plain_tuple(value)):
        raise Unsupported
    inner = ", ".join([representation(item) for item in value])
    if isinstance(value, list):
        return f"[{inner}]"
    return f"({inner},)" if len(value) == 1 else f"({inner})"


@implements(format)
def formatted(value: Dynamic, spec: Dynamic = "") -> Dynamic:
    """Of the formats, only a width, perhaps after a 0, and then d or b, for an integer."""
    if not spec:
        return to_text(value)
    width = spec[:-1] if spec[-1] in "db" else spec
    if not integers.is_plain_integer(value) or (width and not width.isdigit()):
        raise Unsupported
    text = digits_of(int(value), 2 if spec[-1] == "b" else 10)
    return zfill(text, int(width)) if width[:1] == "0" else rjust(text, int(width or "0"))


@method(str, name="format")
def filled(template: Dynamic, *values: Dynamic) -> str:
    """For fields such as {}, {0} and {:02d}."""
    first, *fields = split(template, "{")
    if "}" in first or any(count(field, "}") != 1 for field in fields):
        raise Unsupported
    parts = [first]
    for place, field in enumerate(fields):
        inside, _, after = partition(field, "}")
        name, _, spec = partition(inside, ":")
        parts += formatted(values[int(name) if name else place], spec), after
    return "".join(parts)


def interpolated(template: Dynamic, values: Dynamic) -> str:
    """`template % values`, for %s, and for %d with or without a width."""
    values = values if isinstance(values, tuple) else (values,)
    first, *fields = split(template, "%")
    parts = [first]
    if len(fields) != len(values):
        raise Unsupported
    for field, value in zip(fields, values, strict=True):
        end = len(field) - len(lstrip(field, "0123456789")) + 1
        if field[:end] != "s" and field[end - 1 : end] != "d":
            raise Unsupported
        parts += formatted(value, "" if field[0] == "s" else field[:end]), field[end:]
    return "".join(parts)


@inline
def _count_of(text: Dynamic, first: str, last: str) -> int:
    return strings.count_between(text, ord(first), ord(last))


@method(str)
@inline
def isupper(text: Dynamic) -> bool:
    return _count_of(text, "A", "Z") > 0 and _count_of(text, "a", "z") == 0


@method(str)
@inline
def islower(text: Dynamic) -> bool:
    return _count_of(text, "a", "z") > 0 and _count_of(text, "A", "Z") == 0


@method(str)
def isalpha(text: Dynamic) -> bool:
    return 0 < len(text) == _count_of(text, "a", "z") + _count_of(text, "A", "Z")


@method(str)
@method(str, name="isdecimal")
@method(str, name="isnumeric")
def isdigit(text: Dynamic) -> bool:
    return 0 < len(text) == _count_of(text, "0", "9")


@method(str)
def isalnum(text: Dynamic) -> bool:
    return len(text) > 0 and all(isalpha(one) or isdigit(one) for one in text)


@method(str)
def isspace(text: Dynamic) -> bool:
    return len(text) > 0 and all(_is_among(one, None) for one in text)


@method(str)
def swapcase(text: Dynamic) -> str:
    return "".join([one.lower() if isupper(one) else one.upper() for one in text])


@method(str)
def capitalize(text: Dynamic) -> Dynamic:
    return text[:1].upper() + text[1:].lower()


@method(str)
def find(text: Dynamic, wanted: Dynamic, start: Dynamic = 0, end: Dynamic = None) -> int:
    start = max(start + len(text), 0) if start < 0 else start
    return strings.find(text if end is None else text[:end], wanted, start)


@method(str)
def rfind(text: Dynamic, wanted: Dynamic) -> int:
    found = strings.find(text[::-1], wanted[::-1], 0)
    return found if found < 0 else len(text) - len(wanted) - found


def _found(index: int) -> int:
    if index < 0:
        raise ValueError
    return index


@method(str)
def index(text: Dynamic, wanted: Dynamic, start: Dynamic = 0, end: Dynamic = None) -> int:
    return _found(find(text, wanted, start, end))


@method(str)
def rindex(text: Dynamic, wanted: Dynamic) -> int:
    return _found(rfind(text, wanted))


@method(str)
def count(text: Dynamic, wanted: Dynamic) -> int:
    if strings.is_text(wanted) and len(wanted) == 1:
        return containers.count(text, wanted)
    found, at = 0, strings.find(text, wanted, 0)
    while at >= 0:
        found, at = found + 1, strings.find(text, wanted, at + max(len(wanted), 1))
    return found


def _options(given: Dynamic) -> Dynamic:
    options = given if isinstance(given, tuple) else (given,)
    if not all(isinstance(one, str) for one in options):
        raise Unsupported
    return options


@method(str)
def startswith(text: Dynamic, prefix: Dynamic) -> bool:
    return any(text[: len(one)] == one for one in _options(prefix))


@method(str)
def endswith(text: Dynamic, suffix: Dynamic) -> bool:
    return any(not one or text[-len(one) :] == one for one in _options(suffix))


@method(str)
def removeprefix(text: Dynamic, prefix: Dynamic) -> Dynamic:
    return text[len(prefix) :] if startswith(text, prefix) else text


@method(str)
def removesuffix(text: Dynamic, suffix: Dynamic) -> Dynamic:
    return text[: len(text) - len(suffix)] if endswith(text, suffix) else text


def _is_among(character: Dynamic, characters: Dynamic) -> bool:
    """None stands for whitespace."""
    if characters is None:
        return _count_of(character, "\0", " ") > 0 and character in WHITESPACE
    return character in characters


@method(str)
def lstrip(text: Dynamic, characters: Dynamic = None) -> Dynamic:
    start = 0
    while start < len(text) and _is_among(text[start], characters):
        start += 1
    return text[start:]


@method(str)
def rstrip(text: Dynamic, characters: Dynamic = None) -> Dynamic:
    end = len(text)
    while end and _is_among(text[end - 1], characters):
        end -= 1
    return text[:end]


@method(str)
def strip(text: Dynamic, characters: Dynamic = None) -> Dynamic:
    return lstrip(rstrip(text, characters), characters)


@method(str)
def split(text: Dynamic, sep: Dynamic = None, maxsplit: Dynamic = -1) -> Dynamic:
    if sep is None:
        return _words(text, maxsplit)
    if sep == "":
        raise ValueError
    parts: Dynamic = []
    start = 0
    while len(parts) != maxsplit and (end := strings.find(text, sep, start)) >= 0:
        parts.append(text[start:end])
        start = end + len(sep)
    return [*parts, text[start:]]


def _words(text: Dynamic, most: Dynamic) -> Dynamic:
    words: Dynamic = []
    while text := lstrip(text):
        end = len(text) if len(words) == most else 0
        while end < len(text) and not _is_among(text[end], None):
            end += 1
        words.append(text[:end])
        text = text[end:]
    return words


@method(str)
def partition(text: Dynamic, separator: Dynamic) -> Dynamic:
    parts = split(text, separator + "", 1)
    return (parts[0], separator, parts[1]) if len(parts) == 2 else (text, "", "")


@method(str)
def replace(text: Dynamic, old: Dynamic, new: Dynamic, count: Dynamic = -1) -> Dynamic:
    if not old:
        raise Unsupported
    return new.join(split(text, old, count))


@method(str)
def translate(text: Dynamic, table: Dynamic) -> str:
    changed = [table.get(ord(one), one) for one in text]
    return "".join([chr(one) if isinstance(one, int) else one or "" for one in changed])


@implements(str.maketrans)
def maketrans(old: Dynamic, new: Dynamic) -> Dynamic:
    return {ord(one): ord(other) for one, other in zip(old, new, strict=True)}


@method(str)
def ljust(text: Dynamic, width: Dynamic, fill: Dynamic = " ") -> Dynamic:
    return text + chr(ord(fill)) * (width - len(text))


@method(str)
def rjust(text: Dynamic, width: Dynamic, fill: Dynamic = " ") -> Dynamic:
    return chr(ord(fill)) * (width - len(text)) + text


@method(str)
def zfill(text: Dynamic, width: Dynamic) -> Dynamic:
    sign = 1 if text[:1] in ("+", "-") else 0
    return text[:sign] + rjust(text[sign:], width - sign, "0")
