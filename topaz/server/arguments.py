"""The arguments of the four language tools. The descriptions are read by models, and quoted in complaints."""

from collections.abc import Iterable
from typing import Annotated, Literal, NotRequired

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.sandbox.limits import KIB, MIB
from topaz.sandbox.sources import path_problem

QUERY_BYTES = 160
SOURCE_BYTES = 64 * KIB
INPUT_BYTES = 64 * KIB
ARGS_BYTES = 64 * KIB
MOST_ARGS = 1024
MOST_FILES = 64
FILES_BYTES = MIB


def _require_within(texts: Iterable[str], most_bytes: int, subject: str = "it") -> None:
    size = sum(len(text.encode()) for text in texts)
    if size > most_bytes:
        raise ValueError(f"{subject} has {size:,} bytes of UTF-8, and the limit is {most_bytes:,}")


def _bytes_at_most(most_bytes: int) -> AfterValidator:
    def validate(text: str) -> str:
        _require_within([text], most_bytes)
        return text

    return AfterValidator(validate)


def _validate_files(files: dict[str, str]) -> dict[str, str]:
    if len(files) > MOST_FILES:
        raise ValueError(f"it has {len(files):,} files, and the limit is {MOST_FILES}")
    for path, text in files.items():
        if problem := path_problem(path):
            raise ValueError(problem)
        _require_within([text], SOURCE_BYTES, repr(path))
    _require_within(files.values(), FILES_BYTES)
    return files


def _validate_args(args: list[str]) -> list[str]:
    if len(args) > MOST_ARGS:
        raise ValueError(f"it has {len(args):,} entries, and the limit is {MOST_ARGS:,}")
    _require_within(args, ARGS_BYTES)
    return args


# The schema's `maxLength` counts characters, so it never refuses what the byte limit allows.
_Query = Annotated[str, _bytes_at_most(QUERY_BYTES), Field(json_schema_extra={"maxLength": QUERY_BYTES})]
_Source = Annotated[
    str,
    _bytes_at_most(SOURCE_BYTES),
    Field(description=f"The program's text, as main.tpz: a string of at most {SOURCE_BYTES:,} UTF-8 bytes."),
]
_Input = Annotated[
    str,
    _bytes_at_most(INPUT_BYTES),
    Field(description=f"What `input()` returns and `main` gets as stdin: a string of at most {INPUT_BYTES:,} bytes."),
]
_Files = Annotated[
    dict[str, str],
    AfterValidator(_validate_files),
    Field(
        description='Other modules, as an object from relative path to source: {"lib/names.tpz": "..."} is '
        f"`import lib.names`. At most {MOST_FILES} files of {SOURCE_BYTES:,} bytes, {FILES_BYTES // MIB} MiB in all."
    ),
]
_Args = Annotated[
    list[str],
    AfterValidator(_validate_args),
    Field(description="An array of strings for the program's exported `main`."),
]


class SpecArguments(TypedDict):
    section: NotRequired[
        Annotated[
            _Query,
            Field(
                description="A heading, page slug, library name (`Map.getOr`), diagnostic code (`TPZ5003`) or a few "
                "words, as a string. Leave it out for the index."
            ),
        ]
    ]


class ExamplesArguments(TypedDict):
    concept: Annotated[
        _Query, Field(description="A string naming a topic, keyword or library member: `match`, `parse json`.")
    ]


class ProgramArguments(TypedDict):
    source: _Source
    files: NotRequired[_Files]
    fix: NotRequired[
        Annotated[
            bool,
            Field(
                description="With true, the mistakes that have a fix are mended first, in every module. The result is "
                "that of the mended program, which comes back as `fixed_source` and `fixed_files`."
            ),
        ]
    ]


class CheckArguments(ProgramArguments):
    profile: NotRequired[
        Annotated[
            Literal["agent-pack"],
            Field(description="agent-pack also rejects `>>`, `assert` and the test framework."),
        ]
    ]
    portable: NotRequired[
        Annotated[bool, Field(description="With true, forms that STUDIO HAZE's own toolchain cannot run are errors.")]
    ]


class RunArguments(ProgramArguments):
    input: NotRequired[_Input]
    args: NotRequired[_Args]
