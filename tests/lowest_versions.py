"""Print pip requirements that hold every dependency and extra at its lower bound in pyproject.toml.

`make test-lowest` installs them. The tests' own tools are left for pip to fit around them.
"""

import re
import tomllib
from pathlib import Path

TOOLS = {"test", "lint"}
TOO_NEW = {"ocrmypdf"}  # it needs later releases of pikepdf and Pillow than the lowest


def at_lower_bound(requirement):
    pinned, count = re.subn(r"^([^;]*?)(?:>=|~=|==)", r"\1==", requirement)
    if not count:
        raise ValueError(f"{requirement} has no lower bound")
    return pinned


def lowest_requirements(project):
    extras = project["optional-dependencies"]
    needed = project["dependencies"] + [it for name, extra in extras.items() if name not in TOOLS for it in extra]
    tools = [it for it in extras["test"] if it not in TOO_NEW]
    return [at_lower_bound(it) for it in needed if not it.startswith(f"{project['name']}[")] + tools


if __name__ == "__main__":
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    print(*lowest_requirements(settings["project"]), sep="\n")
