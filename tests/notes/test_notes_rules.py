"""The rules that other programs' stored results depend on: chunk ids, tags, kinds, classification, configuration."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import arithmetic, chunks, config, tags
from topaz.workspace.notes.artifacts import artifact_sign


def described(text, source, size, overlap):
    return chunks.describe(chunks.split(text, size, overlap), source)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_chunking_vector(newline):
    found = described("# A\n\none two\n\n## B\n\nthree four five six\n".replace("\n", newline), "p.md", 16, 4)
    fields = ("index", "start_char", "body_start_char", "end_char", "heading", "body_hash", "text_hash", "id")
    assert [tuple(chunk[field] for field in fields) for chunk in found] == [
        (0, 0, 0, 14, "A", "c9c3c1050799", "c9c3c1050799", "chunk:c5a6a64c9c7a"),
        (1, 10, 14, 20, "B", "3a20c84fe501", "e65dd2a44703", "chunk:81214f9ec0a2"),
        (2, 16, 20, 36, "B", "fb09fc918002", "f2638b31ad0d", "chunk:5b24727b0371"),
        (3, 32, 36, 40, "B", "cfa698ef8823", "3d290b32249b", "chunk:15b9d22d0cce"),
    ]


def test_a_repeated_body_gets_another_id():
    assert [chunk["id"] for chunk in described("x\n\nx\n\n", "", 3, 0)] == ["chunk:2e8bd0508d83", "chunk:2ef1dbf86d2c"]


def test_a_heading_in_a_fence_is_code():
    text = "````\n# a\n```\n# b\n````\n# c #\n"
    assert [chunk.heading for chunk in chunks.split(text)] == ["", "c #"]


@pytest.mark.parametrize("line", ["#", "# ", "#  ", "## \t ", "#word", "    # indented", "####### seven"])
def test_a_heading_needs_a_space_and_some_text(line):
    assert [chunk.heading for chunk in chunks.split(f"# A\none\n{line}\ntwo\n\n{'x' * 40}", 40)] == ["A", "A"]


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("#`a😀 \n\n"), max_size=60), st.integers(-1, 20), st.integers(-1, 20))
def test_chunks_hold_all_the_text_once(text, size, overlap):
    bodies = [text[chunk.body_start : chunk.end] for chunk in chunks.split(text, size, overlap)]
    assert "".join("".join(bodies).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("value", "tag"),
    [
        ("Foo_Bar", "foo-bar"),
        ("#Area/Sub Topic", "area/sub-topic"),
        ("a\\\\b", "a/b"),
        ("ＡＢ", "ab"),
        ("facade", "facade"),
        ("हिन्दी", "हिन्दी"),
        ("Cafe\u0301", "café"),
        ("None", None),
        (" # ", None),
    ],
)
def test_a_tag_has_one_spelling(value, tag):
    assert tags.canonical([value, value]) == ([tag] if tag else [], [])


@pytest.mark.parametrize(
    ("value", "shown", "reason"),
    [
        ("C++", "C++", "too_short"),
        (2024, "int", "no_letters"),
        ("--", "--", "no_letters"),
        ("#FFF", "#FFF", "hex_color"),
        ("ff00aa", "ff00aa", "hex_color"),
        ("www.a.b", "www.a.b", "url"),
        ("a" * 90, "a" * 80, "too_long"),
        (None, "NoneType", "invalid_type"),
        ({}, "dict", "invalid_type"),
    ],
)
def test_a_dropped_tag_has_its_reason(value, shown, reason):
    assert tags.canonical([value]) == ([], [{"value": shown, "reason": reason}])


@pytest.mark.parametrize(
    ("body", "sign"),
    [
        ("It MUST BE a timeline", "s"),
        ("Сначала", "l"),
        ("логика", "n"),
        ("Released", "u"),
        ("what if", "h"),
        ("see https://a", "r"),
        ("это то, что", "c"),
        ("", "n"),
    ],
)
def test_the_first_kind_with_a_keyword_decides(body, sign):
    assert artifact_sign(body, []) == sign


def test_configured_keywords_replace_a_kinds_own():
    configured = [config.ArtifactSign(sign="λ", name="Лог", keywords=["Diary"])]
    assert [artifact_sign(body, configured) for body in ("my diary", "timeline")] == ["λ", "n"]


ETALONS = {"S": np.array([1.0, 0, 0, 1]), "D": np.array([0.0, 1, 0, 1]), "E": np.array([0.0, 0, 1, 1])}


def classified(*vector):
    return arithmetic.classify(np.array(vector, dtype=float), ETALONS, config.Thresholds())


@pytest.mark.parametrize(
    ("vector", "percentages", "sign", "source"),
    [
        ((1, 0.3, 0, 1), [76.9, 23.1, 0], "S", "auto"),
        ((0.2, 1, 0, 1), [16.7, 83.3, 0], "D", "auto"),
        ((0, 1, 0.8, 1), [0, 55.6, 44.4], "DE", "weak_auto"),
        ((1, 1, 1, 1), [33.3] * 3, "", "weak_auto"),
        ((1 / 3, 1 / 3, 1 / 3, 1), [33.3] * 3, "", "weak_auto"),
    ],
)
def test_the_classification_vectors(vector, percentages, sign, source):
    found = classified(*vector)
    assert (list(found.percentages.values()), found.sign, found.source) == (percentages, sign, source)


def test_scores_spread_and_mix():
    found = classified(1, 0.3, 0, 1)
    assert (found.scores, found.spread) == ({"S": 0.9302, "D": -0.2189, "E": -0.7113}, 1.6415)
    assert arithmetic.mean_mix([{"S": 16.7, "D": 83.3}, {"D": 55.6, "E": 44.4}]) == {"S": 8.3, "D": 69.5, "E": 22.2}
    assert classified(1, 0).scores == {}
    assert arithmetic.cosine(np.zeros(4), ETALONS["S"]) == arithmetic.cosine(np.ones(2), ETALONS["S"]) == 0


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(files, **environment):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        warnings = []
        return config.load(environment, warnings.append), warnings

    return load


def test_the_first_configuration_that_parses_is_used(load):
    assert load({}) == (config.Config(), [])
    assert load({"config.yaml": "\ufeffmode: prizma\r\n"})[0].mode == "prizma"
    assert load({"config_local.yaml": "mode: SLOI".encode("utf-16")})[0].mode == "sloi"
    found, [warning] = load({"config_local.yaml": "mode: [luca"})
    assert found.mode == "prizma" and "config_local.yaml" in warning and "line" in warning


@pytest.mark.parametrize(
    ("content", "cause"), [("mode: [luca", "line"), (b"a: caf\xe9 x", "UTF-8"), ("- a", "mapping")]
)
def test_a_named_configuration_that_cannot_be_used_is_an_error(load, content, cause):
    with pytest.raises(WorkspaceError, match=f"mine.yaml.*NOUZ_CONFIG.*{cause}"):
        load({"config.yaml": "mode: prizma", "mine.yaml": content}, NOUZ_CONFIG="mine.yaml")
    with pytest.raises(WorkspaceError, match="NOUZ_CONFIG"):
        load({}, NOUZ_CONFIG="absent.yaml")


def test_a_profile_overrides_only_mode_and_etalons(load):
    text = "meta_root: A\nprofiles:\n  work: {mode: sloi, meta_root: B, etalons: [{sign: N, text: no}]}"
    found, _ = load({"config.yaml": text}, PROFILE="work")
    assert (found.mode, found.meta_root, found.etalons) == ("sloi", "A", [config.Etalon(sign="N", text="no")])


def test_a_bad_value_costs_only_itself(load):
    text = """\
mode: prizma
etalons: [{sign: A}, {sign: B, text: b}]
artifact_etalons: [{sign: z, name: note}]
levels:
thresholds: {sign_spread: wide, semantic_bridge_threshold: 0.7}
"""
    found, warnings = load({"config.yaml": text})
    assert ([etalon.sign for etalon in found.etalons], found.artifact_signs[0].sign) == (["B"], "z")
    assert (found.thresholds.sign_spread, found.thresholds.bridge_chunk, found.levels["quant"]) == (0.05, 0.7, 4)
    assert ["etalons.0" in warnings[0], "thresholds.sign_spread" in warnings[1]] == [True, True]
