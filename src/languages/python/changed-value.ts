import { MUTANT_TEXT } from "../tree.ts";

/** Gives a different value of the same type, so that a test can fail an assertion and not crash. */
const CHANGE = `import copy, datetime, enum, functools, inspect, numbers, pathlib, sys
from collections import abc

def change(value, depth=0):
    inner = lambda part: part if depth > 2 or part is None else change(part, depth + 1)
    has = lambda *types: isinstance(value, types)
    if value is None: return '${MUTANT_TEXT}'
    if has(bool): return not value
    if has(enum.Enum): return next((one for one in type(value) if one is not value), None)
    if has(numbers.Number): return value + 1
    if has(str): return value + '${MUTANT_TEXT}'
    if has(bytes, bytearray): return value + b'${MUTANT_TEXT}'
    if has(datetime.date, datetime.timedelta): return value + datetime.timedelta(400, 3661)
    if has(pathlib.PurePath): return value / '${MUTANT_TEXT}'
    if has(tuple) and value: return tuple.__new__(type(value), map(inner, value))
    if type(value) in (list, tuple): return type(value)([*map(inner, value), *(value[:1] or [0])])
    if has(set, frozenset): return set(list(value)[1:]) | {'${MUTANT_TEXT}'}
    if has(dict): return {key: inner(one) for key, one in value.items()} or {'${MUTANT_TEXT}': 1}
    if depth and (callable(value) or has(abc.Iterator, abc.Awaitable)): return value
    if has(abc.Iterator): return map(inner, value)
    if has(abc.Coroutine):
        async def later(): return change(await value)
        return later()
    if inspect.isroutine(value):
        return functools.wraps(value)(lambda *a, **k: change(value(*a, **k)))
    try:
        other = copy.copy(value)
        if other is value: raise TypeError
        vars(other).update({key: inner(one) for key, one in vars(value).items()})
        return other
    except Exception:
        return value if depth else None

sys._sp_change = change`;

const DEFINED = '__import__("sys").__dict__.get("_sp_change")';

export const changedValue = (code: string): string =>
  `(${DEFINED} or exec(${JSON.stringify(CHANGE)}, {}) or ${DEFINED})((${code}))`;
