import pytest
from support import REPOSITORY

from topaz.compiler import checker, lints


@pytest.mark.parametrize(("package", "decorators"), [(checker, ("@infers", "@checks")), (lints, ("@reads",))])
def test_every_module_with_rules_is_in_the_list(package, decorators):
    """One that is not would work only while some other module happened to import it."""
    folder = REPOSITORY.joinpath(*package.__name__.split("."))
    with_rules = {
        path.stem
        for path in folder.glob("*.py")
        if any(line.startswith(decorators) for line in path.read_text(encoding="utf-8").splitlines())
    }
    listed = {module.__name__.rpartition(".")[2] for module in package.RULE_MODULES}
    assert with_rules - {"walk"} == listed
