"""A fixed draft prints what the foreign form prints in its own language. The README gives the format."""

import tomllib
from pathlib import Path

import pytest
from support import analyze, fixed, rendered, run

PROOFS = [
    proof
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for proof in tomllib.loads(path.read_text(encoding="utf-8"))["proof"]
]


def test_every_proof_is_recorded_and_has_its_own_name():
    assert [proof["name"] for proof in PROOFS if "stdout" not in proof] == []
    assert {key for proof in PROOFS for key in proof} <= {"name", "language", "foreign", "draft", "stdout", "outcome"}
    assert {proof["outcome"] for proof in PROOFS if "outcome" in proof} <= {"loud", "either"}
    assert len({proof["name"] for proof in PROOFS}) == len(PROOFS)


@pytest.mark.parametrize("proof", PROOFS, ids=lambda proof: proof["name"])
def test_a_fix_is_right_or_loud(proof):
    before = analyze(proof["draft"])
    assert before.diagnostics or before.warnings, "the draft has no mistake to fix"
    program = fixed(proof["draft"])
    errors = analyze(program).diagnostics
    result = None if errors else run(program)
    if result is None or result.fault:
        assert "outcome" in proof, f"{program}\n{rendered(errors or [result.fault])}"
    else:
        assert proof.get("outcome") != "loud", program
        assert "\n".join(result.stdout) == "\n".join(proof["stdout"]), program
