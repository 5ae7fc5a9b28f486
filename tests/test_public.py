"""What a release promises. `formats/surface.json` may gain entries; losing one breaks a program."""

import inspect
import json
import re
import subprocess
import sys
import tomllib
from collections import Counter
from importlib.metadata import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import reread
from reread import workflows
from reread.cli import cli
from tests.posts import ROOT, article, page

FORMATS = ROOT / "tests/formats"


def keys(schema):
    """Every field of a JSON schema, with the record that has it."""
    records = {schema["title"]: schema, **schema.get("$defs", {})}
    return {name: sorted(record["properties"]) for name, record in records.items() if "properties" in record}


def surface():
    public = {name: getattr(reread, name) for name in reread.__all__}
    commands = {name: cli.get_command(None, name) for name in [*cli.list_commands(None), "auto"]}
    commands |= {f"library {name}": command for name, command in commands["library"].commands.items()}
    graphs = {name: getattr(workflows, name) for name in workflows.__all__}
    return {
        "names": sorted(public),
        "arguments": {
            name: list(inspect.signature(value).parameters)
            for name, value in public.items()
            if inspect.isfunction(value)
        },
        "flags": {
            name: " ".join(sorted(flag for parameter in command.params for flag in parameter.opts))
            for name, command in commands.items()
        },
        "inputs": {
            name: sorted(graph.builder.input_schema.__annotations__) for name, graph in graphs.items()
        },
        "outputs": {
            name: sorted(graph.builder.output_schema.__annotations__) for name, graph in graphs.items()
        },
        "json": {
            record: " ".join(fields)
            for kind in ("Summary", "Report", "Answer", "Solution", "Digest", "Options")
            for record, fields in keys(public[kind].model_json_schema()).items()
        },
    }


def admits(package, python):
    return python in SpecifierSet(metadata(package).get("Requires-Python", ""))


def test_the_public_surface_is_as_released():
    assert surface() == json.loads((FORMATS / "surface.json").read_text())


def test_help_imports_no_graph_or_provider():
    script = (
        "import sys; from reread.cli import cli; cli(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "summarize" in printed
    assert re.findall(r"\b(?:lang(?:graph|chain)\w*|reread\.graphs|google\.genai|pydantic)\b", printed) == []


def test_every_package_is_in_the_wheel():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([name, *module.parent.relative_to(ROOT / folder).parts])
        for name, folder in setup["package-dir"].items()
        for module in (ROOT / folder).rglob("*")
        if module.suffix in (".py", ".jinja")
    }
    assert found == set(setup["packages"])


@pytest.mark.parametrize("python", ["3.11", "3.15"])
def test_every_dependency_installs_on_the_oldest_and_newest_python(python):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    refusing = [
        each for each in map(Requirement, listed) if not each.marker and not admits(each.name, f"{python}.9")
    ]
    assert refusing == []


def test_one_name_means_one_thing():
    sources = [path for folder in ("app", "graphs") for path in (ROOT / folder).rglob("*.py")]
    names = Counter(
        name for path in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text())
    )
    assert names["Draft"] == 1
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    ("text", "language", "loads"),
    [
        ("The service answered more slowly after the release.", "en", False),
        ("Wczoraj wdrożyliśmy nową wersję usługi, która odpowiada wolniej.", "pl", True),
    ],
)
def test_the_command_loads_numpy_only_to_identify_a_language(text, language, loads):
    Path("post.html").write_text(page(article(*[text] * 20)), encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "reread", "read", "post.html", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout)["language"], " numpy" in done.stderr) == (language, loads)
