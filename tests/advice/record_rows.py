"""Runs the foreign form of every row in the real Python, Node or Rust, and records what it gives.

A trial's record is the text of its result and of its receiver, as Topaz would show them, or null if it raised an error
or gave nothing. Usage: python tests/advice/record_rows.py. It needs `node` and `rustc`; the tests need neither.
"""

import copy
import datetime
import functools
import itertools
import json
import math
import re
import statistics
import subprocess
import tempfile
from decimal import Decimal
from pathlib import Path

from edge_values import KINDS, literal
from row_trials import RECORDINGS, ROWS, slots_in

MODULES = {module.__name__: module for module in (copy, datetime, functools, itertools, math, re, statistics)}
RUST_TYPES = {"int": "i64", "float": "f64", "string": "&str", "Array": "Vec", "bool": "bool"}
SHOW_IN_JAVASCRIPT = """
const show = v => v instanceof Map ? `Map{${[...v].map(([k, x]) => `${show(k)}: ${show(x)}`).join(", ")}}`
  : v instanceof Set ? `Set{${[...v].map(show).join(", ")}}` : Array.isArray(v) ? `[${v.map(show).join(", ")}]`
  : typeof v === "object" ? `{ ${Object.entries(v).map(([k, x]) => `${k}: ${show(x)}`).join(", ")} }` : String(v);
const attempt = f => { try { return f() } catch { return null } };
"""


class Wrapper(tuple):
    """`Some(3)` or `Err("no")`, as Rust prints it."""


def shown(value):
    if isinstance(value, Wrapper):
        return f"{value[0]}({shown(value[1])})"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | range):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, set):
        return f"Set{{{', '.join(map(shown, sorted(value)))}}}"
    if isinstance(value, dict):
        return f"Map{{{', '.join(f'{shown(key)}: {shown(held)}' for key, held in value.items())}}}"
    if isinstance(value, tuple):
        return f"{{ first: {shown(value[0])}, second: {shown(value[1])} }}"
    if isinstance(value, float) and math.isfinite(value) and "e" in repr(value):
        return f"{Decimal(repr(value)):f}"
    return str(value)


def record_of(row, result, receiver):
    if row.form.gives in ("Option", "removed") and isinstance(result, Wrapper):
        result = result[1]
    if row.form.gives in ("Option", "removed") and result is None:
        return None
    text = (
        ""
        if row.form.gives == "nothing"
        else "()"
        if result in (None, ()) and row.receiver != "Option"
        else shown(result)
    )
    text = "None" if result is None and row.template.startswith("okValue") else text
    return [text, shown(receiver)] if row.may_change_its_receiver else [text]


def bindings(trial, language):
    return {f"{name.rstrip('=').lower()}_": literal(value, language) for name, value in trial.items()}


def in_python(rows):
    for row, code in rows:
        for trial in row.trials():
            names = MODULES | {name: eval(text, dict(MODULES)) for name, text in bindings(trial, "py").items()}
            try:
                yield record_of(row, eval(slots_in(code), names), names.get("r_"))
            except (ArithmeticError, LookupError, TypeError, ValueError):
                yield None


def in_javascript(rows):
    program = [SHOW_IN_JAVASCRIPT, "const records = [];"]
    for row, code in rows:
        for trial in row.trials():
            lets = "".join(f"let {name} = {text}; " for name, text in bindings(trial, "js").items())
            is_absent = "v === undefined || Number.isNaN(v)" if row.form.gives in ("Option", "removed") else "false"
            parts = ['""' if row.form.gives == "nothing" else "show(v)", *["show(r_)"] * row.may_change_its_receiver]
            body = f"{lets}const v = {slots_in(code)}; return {is_absent} ? null : [{', '.join(parts)}]"
            program.append(f"records.push(attempt(() => {{ {body} }}));")
    program.append("console.log(JSON.stringify(records));")
    done = subprocess.run(["node"], input="\n".join(program), stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return json.loads(done.stdout)


def rust_type(topaz):
    return re.sub(r"\w+", lambda name: RUST_TYPES.get(name[0], name[0]), topaz)


def in_rust(rows):
    program = ["fn attempt(f: fn()) { if std::panic::catch_unwind(f).is_err() { println!() } }"]
    program.append("fn main() { std::panic::set_hook(Box::new(|_| {}));")
    tried = [(row, code, trial) for row, code in rows for trial in row.trials()]
    for row, code, trial in tried:
        types = {f"{name.rstrip('=').lower()}_": KINDS[row.kinds()[name]][0] for name in trial}
        annotations = {name: f": {rust_type(text)}" if text.startswith("Array") else "" for name, text in types.items()}
        lets = "".join(f"let mut {name}{annotations[name]} = {text}; " for name, text in bindings(trial, "rs").items())
        receiver = "&r_" if row.may_change_its_receiver else "0"
        result = f'let v = format!("{{:?}}", {slots_in(code)});'
        program.append(f'attempt(|| {{ {lets}{result} println!("[{{}}, {{:?}}]", v, {receiver}) }});')
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "rows.rs"), Path(folder, "rows")
        source.write_text("\n".join([*program, "}"]), encoding="utf-8")
        subprocess.run(["rustc", "--edition", "2021", "--cap-lints", "allow", "-o", binary, source], check=True)
        lines = subprocess.run([binary], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.split("\n")
    names = {name: lambda value, name=name: Wrapper((name, value)) for name in ("Some", "Ok", "Err")}
    names |= {"true": True, "false": False, "NaN": math.nan, "inf": math.inf}
    for (row, _, _), line in zip(tried, lines[:-1], strict=True):
        yield record_of(row, *eval(line, names)) if line else None


def record():
    recordings = {}
    for language, run in (("py", in_python), ("js", in_javascript), ("rs", in_rust)):
        rows = [(row, code) for row in ROWS for its_language, code in row.form.meanings if its_language == language]
        records = iter(run(rows))
        for row, code in rows:
            recordings[row.key(language, code)] = [next(records) for _ in row.trials()]
    lines = (
        f"{json.dumps(key, ensure_ascii=False)}: {json.dumps(recordings[key], ensure_ascii=False)}"
        for key in recordings
    )
    RECORDINGS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record()
