"""What has been released must keep working, so the files in surface/ only ever gain lines."""

import dataclasses
import importlib
import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import surefoot
import surefoot.temporal
import surefoot.testing
from surefoot.cli import main


def parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name not in ("self", "cls") and not parameter.name.startswith("_"):
            by_position = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
            place = f" at {position}" if by_position else ""
            yield f"{name}({parameter.name}){place}{', required' * (parameter.default is parameter.empty)}"


def members(name, value):
    yield name
    if inspect.isfunction(value):
        yield from parameters(name, value)
    if not inspect.isclass(value):
        return
    if dataclasses.is_dataclass(value):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(value) if field.name[0] != "_")
    if inspect.isfunction(value.__init__) and value not in (surefoot.Run, surefoot.Call, surefoot.Event):
        yield from parameters(name, value.__init__)
    for attribute, member in vars(value).items():
        if attribute[0] != "_" and (inspect.isfunction(member) or isinstance(member, property)):
            yield from members(f"{name}.{attribute}", member)
        elif attribute[0] != "_" and isinstance(member, classmethod):
            yield from members(f"{name}.{attribute}", member.__func__)


def events(kind):
    for child in kind.__subclasses__():
        if isinstance(vars(child).get("type"), str):
            yield from (f"event {child.type}.{field.name}" for field in dataclasses.fields(child))
        yield from events(child)


def surface():
    for module in (surefoot, surefoot.testing, surefoot.temporal):
        for name in module.__all__:
            yield from members(f"{module.__name__}.{name}", getattr(module, name))
    yield from events(surefoot.Event)
    context = click.Context(main)
    for name in main.list_commands(context):
        for parameter in main.get_command(context, name).params:
            flags = parameter.opts + parameter.secondary_opts
            yield from (f"surefoot {name} {flag}" for flag in flags if flag.startswith("-"))


def test_public_names_and_flags_are_those_that_were_released():
    files = Path(__file__).with_name("surface").glob("*.txt")
    assert set(surface()) == {line for file in files for line in file.read_text().splitlines()}


def test_names_that_other_modules_offered_import_from_where_they_did():
    offered = {
        "apps.chase": "GOAL INSTRUCTIONS Desk Draft Job chase_tools drafts outcomes",
        "cli.ask": "build command report",
        "cli.chat": "build command report",
        "models.embedded": "connect",
        "terminal.console": "THEME Console note stderr stdout text",
    }
    for module, names in offered.items():
        assert all(hasattr(importlib.import_module(f"surefoot.{module}"), name) for name in names.split())


@pytest.mark.parametrize(
    ("app", "flag", "other"), [("vet", "--repos", "chase"), ("chase", "--invoices", "vet")]
)
def test_deleting_an_apps_folder_and_one_line_deletes_the_app(app, flag, other, tmp_path):
    package = shutil.copytree(Path(surefoot.__file__).parent, tmp_path / "surefoot", ignore=lambda *_: [app])
    listing = package / "launcher" / "commands.py"
    listing.write_text(listing.read_text().replace(f'    "{app}",\n', ""))
    program = (
        "from surefoot.cli import main\n"
        f"for name in ['-h', 'ask', 'chat', 'eval', 'log', {other!r}]:\n"
        "    main([name, '-h'], standalone_mode=False)"
    )
    shown = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True)
    assert f"  {other} ".encode() in shown.stdout
    assert f"  {app} ".encode() not in shown.stdout
    assert f"  {flag} ".encode() not in shown.stdout
