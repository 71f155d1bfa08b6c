"""The flags that commands share, and `Settings`, which turns them into an agent's options."""

import functools
import json
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

import click

from surefoot.core.errors import InputError
from surefoot.launcher import environment

if TYPE_CHECKING:
    from surefoot.models.model import Model

Callback = Callable[..., Any]
_ROLES = ("model", "fallback", "tool_model")
_LIMITS = ("max_steps", "max_cost", "timeout")
_PER_MODEL = ("price", "context_window", "max_output_tokens")


@dataclass(frozen=True)
class Settings:
    """The shared flags, as JSON values. None is a flag that was not given.

    `price`, `context_window` and `max_output_tokens` are keyed by model name, with "" for `model`.
    """

    model: str | None = None
    fallback: str | None = None
    tool_model: str | None = None
    max_steps: int | None = None
    max_cost: float | None = None
    timeout: float | None = None
    price: dict[str, list[float]] = field(default_factory=dict)
    context_window: dict[str, int] = field(default_factory=dict)
    max_output_tokens: dict[str, int] = field(default_factory=dict)
    env_file: str | None = None
    as_json: bool = False

    def given(self) -> dict[str, Any]:
        """What a run remembers: the flags that were given, but for `--json`."""
        values = asdict(self).items()
        return {name: value for name, value in values if name != "as_json" and value not in (None, {})}

    def over(self, earlier: Mapping[str, Any]) -> "Settings":
        """These settings, with what they leave out taken from those that a run remembers."""
        merged = {
            each.name: earlier[each.name] for each in fields(self) if each.name in earlier
        } | self.given()
        for name in _PER_MODEL:
            merged[name] = {**earlier.get(name, {}), **getattr(self, name)}
        return Settings(**merged, as_json=self.as_json)

    def pinned(self) -> "Settings":
        """With every model named in full, so that the settings mean the same in any shell and folder."""
        model = self.model or os.environ.get("SUREFOOT_MODEL") or "local"
        changes: dict[str, Any] = {
            role: _absolute(name)
            for role in _ROLES
            if (name := model if role == "model" else getattr(self, role))
        }
        for option in _PER_MODEL:
            changes[option] = {
                _absolute(name or model): value for name, value in getattr(self, option).items()
            }
        return replace(self, **changes)

    def check_model_names(self, *others: str | None) -> None:
        """Refuse a MODEL= that names none of these settings' models, nor one of `others`."""
        pinned = self.pinned()
        used = {getattr(pinned, role) for role in _ROLES} | set(others)
        for option in _PER_MODEL:
            for name in getattr(pinned, option).keys() - used:
                models = ", ".join(sorted(filter(None, used)))
                raise InputError(f'--{option.replace("_", "-")} names "{name}", but the run uses {models}.')

    def _model(self, name: str) -> "Model":
        from surefoot.models.model import Model

        pinned, name = self.pinned(), _absolute(name)
        return Model(name, **{option: getattr(pinned, option).get(name) for option in _PER_MODEL})

    def agent_options(self) -> dict[str, Any]:
        """Keyword arguments for `Agent`. A limit that was not given is left out."""
        given = self.pinned().given()
        models = {role: self._model(given[role]) for role in _ROLES if role in given}
        return models | {limit: given[limit] for limit in _LIMITS if limit in given}


def _absolute(model: str) -> str:
    provider, _, path = model.partition(":")
    if provider == "local" and path.lower().endswith(".gguf") and os.path.isfile(os.path.expanduser(path)):
        return f"local:{os.path.abspath(os.path.expanduser(path))}"
    return model


def _amount(text: str) -> float:
    amount = float(text.strip().removeprefix("$"))
    if not 0 <= amount < math.inf:
        raise ValueError(text)
    return amount


def _price(text: str) -> list[float]:
    amounts = [_amount(part) for part in text.split(",")]
    if not 2 <= len(amounts) <= 4:
        raise ValueError(text)
    return amounts


def _per_model(flag: str, metavar: str, parse: Callable[[str], Any], example: str, help: str) -> Callback:
    def read(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, Any]:
        found = {}
        for value in values:
            name, _, figure = value.rpartition("=")
            try:
                found[name] = parse(figure)
            except ValueError:
                raise click.BadParameter(f"{value!r} is not {metavar}. Write it like {example}.") from None
        return found

    return click.option(flag, metavar=f"[M=]{metavar}", multiple=True, callback=read, help=help)


def _finite(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"it must be a number above 0, but got {value}.")
    return value


def _limit(flag: str, metavar: str, kind: type, help: str) -> Callback:
    return click.option(flag, metavar=metavar, type=kind, callback=_finite, help=help)


def _load_env_file(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    if path is None or ctx.resilient_parsing:
        return None
    environment.load_file(path)
    return os.path.abspath(path)


def env_file_option(*, expose_value: bool = False) -> Callback:
    """`--env-file`, which is loaded before any other flag is read."""
    return click.option(
        "--env-file",
        metavar="FILE",
        type=click.Path(),
        is_eager=True,
        expose_value=expose_value,
        callback=_load_env_file,
        help="Load every variable in this file.",
    )


def _use_store(ctx: click.Context, param: click.Parameter, location: str | None) -> None:
    if location is not None:
        environment.use_store(location)


_store_option = click.option(
    "--store",
    metavar="URL",
    is_eager=True,
    expose_value=False,
    callback=_use_store,
    help="Where runs are kept: a postgresql:// URL, or a folder. Default: $SUREFOOT_STORE, else files.",
)


def place_options(function: Callback) -> Callback:
    """Add the flags that say where the runs are."""
    with_flags: Callback = _store_option(env_file_option()(function))
    return with_flags


json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_MODEL_FLAGS = (
    click.option(
        "--model",
        "-m",
        metavar="M",
        help="local, ollama:NAME, openai:NAME, anthropic:NAME or openai-chat:NAME. "
        "Default: $SUREFOOT_MODEL, else local.",
    ),
    click.option("--fallback", metavar="M", help="Move to this model when the first one stumbles."),
    click.option("--tool-model", metavar="M", help="Let this model take the tool steps."),
)
_OTHER_FLAGS = (
    _limit("--max-steps", "N", int, "Stop after this many steps. Default: 15."),
    _limit("--max-cost", "USD", float, "Stop when the run has cost this much."),
    _limit("--timeout", "SECONDS", float, "Stop after this long."),
    _per_model("--price", "IN,OUT", _price, "0.25,2", "US dollars for a million tokens, for --model or M."),
    _per_model("--context-window", "N", int, "32768", "The tokens that the model can hold."),
    _per_model("--max-output-tokens", "N", int, "4096", "The cap on one reply."),
    env_file_option(expose_value=True),
    json_option,
)


def _taking(*flags: Callback, load_keys: bool = True) -> Callable[[Callback], Callback]:
    def decorate(function: Callback) -> Callback:
        @functools.wraps(function)
        def with_settings(**values: Any) -> Any:
            if load_keys:
                environment.load_keys()
            names = [each.name for each in fields(Settings) if each.name in values]
            settings = Settings(**{name: values.pop(name) for name in names})
            return function(settings=settings, **values)

        for flag in reversed(flags):
            flag(with_settings)
        return with_settings

    return decorate


settings_options = _taking(*_MODEL_FLAGS, _store_option, *_OTHER_FLAGS)
"""Adds the flags of a command that runs an agent, and loads `.env`. The command gets `settings`."""

shared_settings_options = _taking(*_OTHER_FLAGS)
"""The same, for a command that names its models in a way of its own."""

resume_options = _taking(*_MODEL_FLAGS, _store_option, *_OTHER_FLAGS, load_keys=False)
"""The same, but `.env` is left until the run's own `--env-file` has been loaded."""


def print_json(value: Any, indent: int | None = 2) -> None:
    """One JSON value on standard output. It is ASCII, so no character in it can act on a terminal."""
    click.echo(json.dumps(value, indent=indent))
