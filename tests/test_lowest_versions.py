import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.doc_pages import ROOT
from tests.lowest_versions import at_lower_bound, lowest_requirements

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("declared", "lowest"),
    [
        ("av>=14.1", "av==14.1"),
        ("rapidocr~=3.10.0", "rapidocr==3.10.0"),
        ("numpy<3,>=2.0; python_version>='3.11'", "numpy<3,==2.0; python_version>='3.11'"),
    ],
)
def test_a_bound_becomes_a_pin(declared, lowest):
    assert at_lower_bound(declared) == lowest


def test_a_dependency_without_a_lower_bound_is_refused():
    with pytest.raises(ValueError, match="no lower bound"):
        at_lower_bound("numpy; python_version>='3.11'")


def test_requirements_txt_pins_everything_that_is_declared():
    rows = [row for row in (ROOT / "requirements.txt").read_text("utf-8").splitlines() if not row.startswith("#")]
    pinned, declared = (
        {canonicalize_name(Requirement(it).name) for it in listed} for listed in (rows, lowest_requirements(PROJECT))
    )
    assert declared <= pinned
