"""The pinned client's own list of its tools, against the tools that have a model."""

import os
import re
from pathlib import Path

import pytest

from hook.agents.claude import tools

pytestmark = pytest.mark.client

# Where a tool's name is not that of its input's type. `Mcp` stands for every MCP tool, which the specs judge.
RENAMED = {"FileEdit": "Edit", "FileRead": "Read", "FileWrite": "Write"}


def declarations():
    packages = Path(os.environ["SAYSO_TEST_CLAUDE"]).parent.parent
    return (packages / "claude-code/sdk-tools.d.ts").read_text()


def test_every_tool_has_a_model():
    union = declarations().partition("export type ToolInputSchemas")[2].partition(";")[0]
    names = {RENAMED.get(name, name) for name in re.findall(r"(\w+)Input\b", union)} - {"Mcp"}
    assert "Bash" in names
    assert [name for name in sorted(names) if not tools.is_known(name)] == []


def test_every_listed_action_is_one_that_the_client_has():
    for name, tool in tools.TABLE["actions"].items():
        body = declarations().partition(f"export interface {name}Input")[2]
        offered = re.findall(r'"(\w+)"', re.search(rf"\n  {tool['field']}\??:([^;]*)", body)[1])
        assert {action for actions in tool["effects"].values() for action in actions} <= set(offered)
