"""Checks settings against their types, in words that name the key and what it accepts."""

import math
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect as types

from narrator.config.settings import Settings
from narrator.errors import NarratorError


def validate(table: dict[str, Any]) -> Settings:
    """Letter case and stray blanks are forgiven."""
    return msgspec.convert(_tidy(table, types.type_info(Settings), ""), Settings)


def parse(key: str, text: str) -> tuple[list[str], object]:
    """The path of a dotted key, and the value that a user means by `text` for it."""
    path: list[str] = []
    kind = types.type_info(Settings)
    names = key.strip().split(".")
    while names:
        # A project's name may itself hold dots.
        count = max(1, len(names) - 1) if isinstance(kind, types.DictType) else 1
        name, kind = _member(kind, ".".join(names[:count]), ".".join(path))
        path.append(name)
        names = names[count:]
    value: object = text.strip()
    if isinstance(kind, types.CollectionType):
        is_json = text.lstrip().startswith("[")
        value = _json(text, key) if is_json else [item.strip() for item in text.split(",") if item.strip()]
    return path, _tidy(value, kind, ".".join(path))


def keys(kind: types.Type | None = None, prefix: str = "") -> Iterator[str]:
    """Every key, with NAME where the user chooses a name."""
    kind = kind or types.type_info(Settings)
    if isinstance(kind, types.StructType):
        for field in kind.fields:
            yield from keys(field.type, _join(prefix, field.name))
    elif isinstance(kind, types.DictType):
        yield from keys(kind.value_type, _join(prefix, "NAME"))
    else:
        yield prefix


def _json(text: str, key: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        raise NarratorError(f'{key} accepts a list, such as a,b or ["a", "b"]') from None


def _join(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _member(kind: types.Type, name: str, prefix: str) -> tuple[str, types.Type]:
    if isinstance(kind, types.DictType):
        return _tidy(name, kind.key_type, f"a name under {prefix}"), kind.value_type
    fields = {field.name: field.type for field in kind.fields} if isinstance(kind, types.StructType) else {}
    plain = name.strip().lower().replace("-", "_")
    if plain in fields:
        return plain, fields[plain]
    close = get_close_matches(_join(prefix, plain), list(keys()), 1)
    hint = f"did you mean {close[0]}?" if close else "`narrator config show` lists them"
    raise NarratorError(f"{_join(prefix, name)} is not a setting; {hint}")


def _tidy(value: Any, kind: types.Type, key: str) -> Any:
    if isinstance(kind, types.UnionType):
        kind = kind.types[0]  # The other one is None, which TOML cannot spell
    if isinstance(kind, types.StructType | types.DictType) and isinstance(value, dict):
        return _tidy_table(value, kind, key)
    if isinstance(kind, types.CollectionType) and isinstance(value, list):
        return [_tidy(item, kind.item_type, f"{key}[{index}]") for index, item in enumerate(value, 1)]
    if (scalar := _scalar(value, kind)) is None:
        # The value is not quoted back: it could be a key pasted into the wrong place.
        raise NarratorError(f"{key} accepts {_describe(kind)}")
    return scalar


def _tidy_table(table: dict[str, Any], kind: types.StructType | types.DictType, key: str) -> dict[str, Any]:
    tidied: dict[str, Any] = {}
    for written, value in table.items():
        name, member = _member(kind, written, key)
        if name in tidied:
            raise NarratorError(f"{_join(key, name)} is set twice; keep one")
        tidied[name] = _tidy(value, member, _join(key, name))
    for field in kind.fields if isinstance(kind, types.StructType) else ():
        if field.required and field.name not in tidied:
            raise NarratorError(f"{_join(key, field.name)} is missing; it accepts {_describe(field.type)}")
    return tidied


_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def _scalar(value: object, kind: types.Type) -> object:
    """The value as its setting's type, or None if it is not one."""
    word = str(value).strip().lower()
    match kind:
        case types.Metadata():
            return _scalar(value, kind.type)
        case types.BoolType():
            return _BOOLEANS.get(word)
        case types.LiteralType():
            return word if word in kind.values else None
        case types.StrType() if isinstance(value, str):
            return value.strip() if re.search(kind.pattern or "", value.strip()) else None
        case types.IntType() | types.FloatType():
            return _number(word, kind)
    return None


def _number(word: str, kind: types.IntType | types.FloatType) -> float | None:
    try:
        number = int(word) if isinstance(kind, types.IntType) else float(word)
    except ValueError:
        return None
    too_low = (kind.ge is not None and number < kind.ge) or (kind.gt is not None and number <= kind.gt)
    too_high = kind.le is not None and number > kind.le
    return None if too_low or too_high or not math.isfinite(number) else number


def _describe(kind: types.Type) -> str:
    match kind:
        case types.Metadata():
            return (kind.extra_json_schema or {}).get("description") or _describe(kind.type)
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return "one of " + ", ".join(f'"{value}"' for value in kind.values)
        case types.IntType() | types.FloatType():
            limits = (("at least", kind.ge), ("above", kind.gt), ("at most", kind.le))
            bounds = " and ".join(f"{words} {bound:g}" for words, bound in limits if bound is not None)
            return f"{'a whole number' if isinstance(kind, types.IntType) else 'a number'} {bounds}".strip()
        case types.CollectionType():
            return f"a list, each item {_describe(kind.item_type)}"
        case types.StructType() | types.DictType():
            return "a table of settings"
    return "text in quotes"
