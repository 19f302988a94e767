"""The settings that NOUZ users already have: environment variables and `config.yaml`."""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.yaml_reading import BrokenYaml, parse

LEVEL_TYPES = ("meta", "core", "pattern", "module", "quant", "artifact")
"""By level."""

_FILE_NAMES = ("config_local.yaml", "config.yaml")

Warn = Callable[[str], None]
_Sign = Annotated[str, Field(min_length=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Etalon(_Section):
    sign: _Sign
    text: str
    name: str = ""


class ArtifactSign(_Section):
    sign: _Sign
    name: str = ""
    keywords: list[str] = []


class Thresholds(_Section):
    sign_spread: float = 0.05
    pattern_second_sign_threshold: float = 30.0
    confident_spread: float = 60.0
    semantic_bridge_threshold: float = 0.55
    semantic_bridge_chunk_threshold: float | None = None
    parent_link_threshold: float = 0.55

    @property
    def bridge_chunk(self) -> float:
        chunk = self.semantic_bridge_chunk_threshold
        return self.semantic_bridge_threshold if chunk is None else chunk


class Config(_Section):
    mode: str = "luca"
    etalons: list[Etalon] = []
    artifact_signs: list[ArtifactSign] = []
    meta_root: str = ""
    levels: dict[str, int] = {name: level for level, name in enumerate(LEVEL_TYPES) if level}
    thresholds: Thresholds = Thresholds()

    @property
    def is_semantic(self) -> bool:
        return self.mode in ("prizma", "sloi")

    @property
    def checks_levels(self) -> bool:
        return self.mode == "sloi"

    def cores_in(self, sign: str) -> list[str]:
        """The characters of a sign that name a domain, in order."""
        cores = {etalon.sign for etalon in self.etalons}
        return [character for character in sign if character in cores]


def load(environment: Mapping[str, str], warn: Warn) -> Config:
    """A file that `NOUZ_CONFIG` names must be usable. One that was only come across is passed over, through `warn`."""
    named = environment.get("NOUZ_CONFIG", "")
    for path in [Path(named).expanduser()] if named else _files_nearby():
        try:
            root = parse(path.read_bytes())
            if root and not isinstance(root.value, dict):
                raise BrokenYaml("it is not a mapping of keys to values")
        except (OSError, BrokenYaml) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            if named:
                raise WorkspaceError(
                    "invalid_argument", f"cannot use `{path}`, which NOUZ_CONFIG names: {cause}"
                ) from None
            warn(f"skipping the configuration `{path}`: {cause}")
        else:
            settings = _with_profile(root.value if root else {}, environment.get("PROFILE") or "default", warn)
            return _validated(_without_nulls(settings), path, warn)
    return Config()


def _files_nearby() -> Iterator[Path]:
    for folder in (Path(), Path(sys.argv[0]).parent):
        yield from (folder / name for name in _FILE_NAMES if (folder / name).is_file())


def _with_profile(settings: dict[str, Any], name: str, warn: Warn) -> dict[str, Any]:
    profiles = settings.get("profiles")
    profile = profiles.get(name) if isinstance(profiles, dict) else None
    if isinstance(profile, dict):
        return settings | {key: profile[key] for key in ("mode", "etalons") if key in profile}
    if name != "default":
        warn(f"the configuration has no profile `{name}`")
    return settings


def _without_nulls(value: Any) -> Any:
    """A key with nothing after it has its default."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _validated(settings: dict[str, Any], path: Path, warn: Warn) -> Config:
    """One bad value costs only itself: falling back to no configuration would hide ten tools."""
    settings.setdefault("artifact_signs", settings.get("artifact_etalons", []))
    settings["mode"] = str(settings.get("mode", "luca")).strip().lower()
    if settings["mode"] not in ("luca", "prizma", "sloi"):
        warn(f"`{path}`: the mode `{settings['mode']}` is not luca, prizma or sloi; using luca")
        settings["mode"] = "luca"
    while True:
        try:
            return Config.model_validate(settings)
        except ValidationError as error:
            problem = error.errors()[0]
            place = problem["loc"][:2]
            warn(f"`{path}`: ignoring `{'.'.join(map(str, place))}`: {problem['loc'][-1]}: {problem['msg'].lower()}")
            holder: Any = settings[str(place[0])] if len(place) == 2 else settings
            del holder[place[-1]]
