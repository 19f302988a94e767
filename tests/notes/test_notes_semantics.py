"""Indexing, search, signs and bridges, through a real server and a loopback endpoint."""

import math
import threading

import pytest
from loopback_endpoint import stated_vector
from notes_client import note
from server.served import eventually


def cosine(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


def counts(result):
    return [result[key] for key in ("indexed", "embedded", "chunk_files", "chunk_embedded", "errors")]


def test_calibration_shows_how_far_apart_the_etalons_are(notes):
    assert notes.call("calibrate_cores") == {
        "calibrated": {sign: {"status": "ok", "dim": 4} for sign in "SDE"},
        "pairwise_cosine": {"D-E": 0.5, "D-S": 0.5, "E-S": 0.5},
        "pairwise_cosine_centered": {"D-E": -0.5, "D-S": -0.5, "E-S": -0.5},
    }
    assert notes.call("embed", text="v(3, 4)") == {"dim": 2, "embedding": [3, 4]}
    notes.endpoint.refuse_everything()
    assert notes.call("embed", text="v(3, 4)")["embedding"] == [3, 4], "a recent text is remembered"
    assert notes.call("calibrate_cores")["calibrated"]["S"]["status"] == "error"
    assert "401" in notes.refusal("embed", text="another")["error"]


def test_only_new_text_is_embedded(notes):
    notes.put({"a.md": "# One\nfirst\n# Two\nsecond", "b.md": "other", "empty.md": note(" \n"), "My Root.md": "root"})
    notes.call("suggest_metadata", path="b.md")
    assert notes.call("search_chunks", query="first")["matches"] == []
    assert counts(notes.embed_all()) == [4, 2, 2, 3, 0]

    notes.endpoint.reset()
    (notes.vault / "b.md").rename(notes.vault / "c.md")
    notes.call("update_metadata", path="a.md", metadata={"level": 3})
    assert counts(notes.embed_all()) == [4, 2, 0, 0, 0] and notes.endpoint.texts == []

    notes.call("write_file", path="c.md", content="rewritten")
    found = notes.call("search_chunks", query="first")
    assert ({match["path"] for match in found["matches"]}, found["unembedded_notes"]) == ({"a.md"}, 1)
    assert counts(notes.embed_all()) == [4, 2, 1, 1, 0] and notes.endpoint.texts == ["rewritten"]
    assert counts(notes.call("index_all", with_embeddings=True, rebuild=True)) == [4, 2, 2, 3, 0]


def test_failures_are_counted_and_cost_only_their_notes(notes):
    notes.put({f"{n}.md": f"counted {n}" for n in range(9)})
    notes.endpoint.refuse_everything()
    result = notes.embed_all()
    assert counts(result) == [9, 0, 0, 0, 9] and "401" in result["embedding_error"]
    assert len(notes.endpoint.requests) == 1
    assert notes.refusal("search_chunks", query="unheard of")["matches"] == []
    notes.endpoint.interfere = lambda seen: (400, "too long") if "counted 4" in seen.texts else None
    assert counts(notes.embed_all()) == [9, 8, 8, 8, 1]


def test_another_model_under_the_same_name_is_noticed_and_mended(notes):
    def serve_another(seen):
        return 200, {"data": [{"embedding": stated_vector(text)[::-1]} for text in seen.texts]}

    def best(query):
        return [(match["path"], match["score"]) for match in notes.call("search_chunks", query=query)["matches"]][:1]

    notes.put({"a.md": "v(1, 0, 0, 0)", "b.md": "v(0, 0, 0, 1)"})
    notes.embed_all()
    notes.endpoint.interfere = serve_another
    result = notes.call("search_chunks", query="first v(1, 0, 0, 0)")
    assert result["matches"] == [] and "another model" in result["hint"]
    assert notes.embed_all()["chunk_embedded"] == 2
    assert best("first v(1, 0, 0, 0)") == [("a.md", 1.0)]

    notes.endpoint.reset()
    assert (notes.embed_all()["chunk_embedded"], notes.endpoint.texts) == (0, [])
    assert best("first v(1, 0, 0, 0)") == [("a.md", 1.0)]


def test_long_indexing_reports_progress_stops_and_resumes(notes):
    notes.put({f"{n}.md": f"resumed {n}" for n in range(100)})
    arrived, released = threading.Event(), threading.Event()

    def hold_the_second(seen):
        if len(notes.endpoint.texts) == 64:
            arrived.set()
            released.wait(60)

    notes.endpoint.interfere = hold_the_second
    call = {"name": "index_all", "arguments": {"with_embeddings": True}, "_meta": {"progressToken": "p"}}
    number = notes.send("tools/call", **call)
    assert arrived.wait(60)
    while not notes.notifications:
        notes.receive()
    report = notes.notifications.pop()["params"]
    assert report["progressToken"] == "p" and 0 < report["progress"] < report["total"]
    notes.cancel(number)
    assert len(notes.call("list_files")) == 100
    released.set()
    eventually(lambda: notes.call("search_chunks", query="resumed 0")["candidate_count"] >= 64)

    assert counts(notes.embed_all()) == [100, 100, 36, 36, 0]
    assert sorted(notes.endpoint.texts) == sorted(f"resumed {n}" for n in range(100))
    assert notes.unclaimed == []


@pytest.mark.parametrize(
    ("count", "asked", "used"),
    [
        (49, "auto", "raw"),
        (50, "auto", "centered"),
        (50, "raw", "raw"),
        (2, "centered", "centered"),
        (1, "centered", "raw"),
    ],
)
def test_search_scores(notes, count, asked, used):
    texts = {f"{n:02}.md": f"v({n % 7}, {n % 5}, {n % 3}, 9)" for n in range(count)}
    notes.put(texts | {"other length.md": "v(1, 2)"})
    notes.embed_all()
    query = "v(3, 1, 2, 8)"
    vectors = {path: stated_vector(text) for path, text in texts.items()}
    mean = [sum(column) / count * (used == "centered") for column in zip(*vectors.values(), strict=True)]

    def score(vector):
        return round(
            cosine(*([x - m for x, m in zip(v, mean, strict=True)] for v in (vector, stated_vector(query)))), 4
        )

    expected = sorted(((path, score(vector)) for path, vector in vectors.items()), key=lambda pair: -pair[1])[:8]
    result = notes.call("search_chunks", query=query, score_mode=asked)
    assert [(match["path"], match["score"]) for match in result["matches"]] == expected
    assert (result["score_mode"], result["candidate_count"]) == (used, count)
    assert result["centroid_norm"] == round(math.hypot(*mean), 4)
    assert result["score_gap"] == round(expected[0][1] - expected[-1][1], 4)
    assert (result["matches"][0]["score_centered"] is None) == (used == "raw")


def test_a_match_is_the_chunk_that_chunk_file_gives(notes):
    notes.put(
        {"a.md": note("# One\r\n" + "x " * 99 + "v(1, 0)" + " x" * 99 + "\r\n# Two\r\nv(0, 1)"), "b.md": "v(0, 1)"}
    )
    notes.embed_all()
    result = notes.call("search_chunks", query="v(0, 2)", path="a.md", top_k=-5)
    [match], chunk = result["matches"], notes.call("chunk_file", path="a.md")["chunks"][1]
    assert (match["chunk_id"], match["heading"], result["top_k"]) == (chunk["id"], "Two", 1)
    assert all(match[key] == chunk[key] for key in match.keys() & chunk.keys())
    assert [match["path"] for match in notes.call("search_chunks", query="v(0, 2)", top_k=2)["matches"]] == [
        "a.md",
        "b.md",
    ]
    assert notes.refusal("search_chunks", query=" ")["matches"] == []


def test_in_a_large_vault_search_still_never_returns_old_text(notes):
    notes.put({f"{n}.md": "filler" for n in range(520)} | {"hit.md": "old v(1, 0, 0, 0)", "top.md": ""})
    notes.embed_all()
    notes.put({"hit.md": note("new", parents=["later"]), "later.md": ""})
    found = notes.call("search_chunks", query="v(1, 0, 0, 0)", top_k=2)["matches"]
    assert [match["text"] for match in found] == ["filler", "filler"]
    (notes.vault / "later.md").unlink()
    assert notes.call("read_file", path="hit.md")["warnings"] == ["parent_missing: later"]


TREE = {
    "domain.md": note("v(1, 0, 0, 1)", level=1, sign="S"),
    "topic.md": note("v(1, 0.3, 0, 1)", level=2, parents=["domain"]),
    "group.md": note("v(1, 0.3, 0, 1) ", level=3, sign="E", parents=["topic"]),
    "idea.md": note("v(0.2, 1, 0, 1)", level=4, artifact_sign="h", parents=["group"]),
    "mixed.md": note("v(0, 1, 0.8, 1)", level=4, parents=["group"]),
    "raw.md": note("a timeline v(0, 0, 1, 1)", parents=["group"]),
}


def test_signs_and_mixes(notes):
    notes.put(TREE)
    assert notes.call("recalc_signs", dry_run=True) == {"updated": 5, "dry_run": True}
    assert notes.signs()["idea.md"] == ""
    assert notes.call("recalc_signs") == {"updated": 5, "dry_run": False}
    notes.call("index_all")
    expected = {"domain.md": "S", "topic.md": "S", "group.md": "E", "idea.md": "hD", "mixed.md": "DE", "raw.md": "l"}
    assert notes.signs() == expected
    assert {path: notes.text(path) for path in TREE} == TREE

    assert notes.call("recalc_core_mix") == {"updated": 3}
    domain = notes.call("suggest_metadata", path="domain.md")
    assert domain["metrics"] == {"drift_auto_vs_core": True, "drift_manual_vs_auto": False}
    assert domain["warnings"][0]["type"] == "core_drift" and "D leads" in domain["warnings"][0]["message"]
    assert "69.5%" in domain["warnings"][0]["message"]
    for path, sign, drifts in (("idea.md", "hD", False), ("idea.md", "hS", True), ("raw.md", "l", False)):
        assert (
            notes.call("suggest_metadata", path=path, context={"sign": sign})["metrics"]["drift_manual_vs_auto"]
            is drifts
        )


def test_a_bare_address_is_signed_as_a_reference_though_it_is_not_embedded(notes):
    notes.put({"bookmark.md": "https://a.example"})
    assert notes.call("recalc_signs")["updated"] == 1 and notes.signs() == {"bookmark.md": "r"}


def test_suggest_metadata_gives_the_sign_for_the_level(notes):
    notes.put(TREE)
    fields = ("level", "sign", "sign_auto", "sign_source", "artifact_sign", "confident")

    def suggested(path, **context):
        result = notes.call("suggest_metadata", path=path, context=context)
        return tuple(result[field] for field in fields)

    assert suggested("idea.md") == (4, "hD", "D", "auto", "h", True)
    assert suggested("idea.md", level=3) == (3, "D", "D", "auto", "", True)
    assert suggested("mixed.md") == (4, "DE", "DE", "weak_auto", "", False)
    assert suggested("group.md") == (3, "E", "S", "manual", "", True)
    assert suggested("raw.md") == (5, "l", "", "auto", "l", True)


def test_bridges_cross_domains_and_show_their_chunks(notes):
    own, other = "v(1, 0.5, 0, 1)", "v(0.5, 1, 0, 1)"
    notes.put({"own.md": note(own, level=3, sign="S"), "other.md": note(other, level=3, sign="D")})
    notes.put({"same.md": note(own + " ", level=3, sign="nS"), "far.md": note("v(0, 0, 1, 0)", level=3, sign="E")})
    notes.call("suggest_metadata", path="other.md")
    [early] = notes.call("suggest_metadata", path="own.md")["semantic_bridges"]
    assert (early["strength"], early["evidence_status"]) == (0.889, "chunk_embeddings_unavailable")

    notes.embed_all()
    [bridge] = notes.call("suggest_metadata", path="own.md")["semantic_bridges"]
    assert [bridge[key] for key in ("entity", "strength", "chunk_score_mode")] == ["other", 0.889, "raw"]
    assert [(side["path"], side["snippet"]) for side in bridge["evidence"].values()] == [
        ("own.md", own),
        ("other.md", other),
    ]

    # Around the mean of many such chunks, the two have nothing in common.
    notes.put({f"{n}.md": note(f"{n} v(0.75, 0.75, 0, 1)", sign="S") for n in range(46)})
    notes.embed_all()
    assert notes.call("suggest_metadata", path="own.md")["semantic_bridges"] == []


def test_a_long_note_is_signed_by_its_start_and_bridged_by_all_of_it_until_indexed(notes):
    body = "word " * 400 + "v(0, 1, 0, 0)"
    notes.put({"long.md": note(body, level=3), "other.md": note("v(0, 1, 0, 0)", level=3, sign="S")})
    notes.call("suggest_metadata", path="other.md")
    result = notes.call("suggest_metadata", path="long.md")
    assert notes.endpoint.texts[-2:] == [body[:2000], body]
    assert (result["sign"], result["semantic_bridges"][0]["note_score"]) == ("ED", 1.0)
    notes.embed_all()
    assert notes.call("suggest_metadata", path="long.md")["semantic_bridges"] == []


def test_suggest_parents_ranks_notes_above(notes):
    notes.put(TREE | {"new.md": note("new v(1, 0.3, 0, 1)", level=3), "blank.md": ""})
    notes.embed_all()
    result = notes.call("suggest_parents", path="new.md")
    assert (result["dominant_core"], result["spread"]) == ("S", 1.6415)
    assert [(it["path"], it["core"], it["score"], it["rank_score"]) for it in result["candidates"]] == [
        ("topic.md", "?", 1.0, 1.02),
        ("domain.md", "S", 0.978, 1.008),
        ("raw.md", "?", 0.489, 0.489),
    ]
    assert notes.refusal("suggest_parents", path="blank.md")["candidates"] == []
