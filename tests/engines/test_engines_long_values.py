"""Long strings and queues behave as Python's own strings and lists do, and what a program drops is freed."""

import tracemalloc
from random import Random

from support import run

from topaz.runtime import long_strings, queues


def test_appending_gives_the_joined_string_whichever_versions_are_held():
    random = Random(1)
    held = [("é" * 300, "é" * 300)]
    for _ in range(20_000):
        text, expected = random.choice((held[-1], held[-1], random.choice(held)))
        piece = random.choice(("", "a", "é", "😀b"))
        held.append((long_strings.appended(text, piece), "".join((expected, piece, "."))[:-1]))
        del held[: -random.choice((1, 1, 2, 9))]
        assert all(text == expected for text, expected in held)
        text, expected = random.choice(held)
        assert long_strings.byte_length(text) == len(expected.encode())


def test_a_string_that_is_held_for_one_more_append_is_walked_and_kept_no_more_than_need_be(monkeypatch):
    walked = []
    monkeypatch.setattr(long_strings, "utf8", lambda text: walked.append(len(text)) or text.encode())
    long_strings.forget_all()
    text = "é" * 1000
    for _ in range(1000):
        longer = long_strings.appended(text, "é")
        assert long_strings.byte_length(text) + 2 == long_strings.byte_length(longer)
        text = longer
    assert sum(walked) < 5000
    assert len(long_strings._latest) <= 3


def test_strings_that_the_program_has_dropped_are_not_kept():
    long_strings.forget_all()
    for n in range(200):
        long_strings.appended("a" * 50_000, str(n))
    assert len(long_strings._families) <= 4


def test_a_queue_follows_a_list_through_any_changes(monkeypatch):
    monkeypatch.setattr(queues, "LONG", 3)
    random, queue, plain = Random(1), queues.Queue(), []
    changes = {
        lambda items, n: items.append(n): 30,
        lambda items, n: items.insert(0, n): 15,
        lambda items, n: items.insert(n % (len(items) + 1), n): 3,
        lambda items, n: items and items.__delitem__(0): 35,
        lambda items, n: items and items.__delitem__(n % len(items)): 3,
        lambda items, n: items and items.__setitem__(n % len(items), n): 3,
        lambda items, n: items and items.pop(): 5,
        lambda items, n: items.__setitem__(slice(None), items[1:]): 1,
        lambda items, n: items.sort(): 1,
        lambda items, n: items.reverse(): 1,
        lambda items, n: items.clear(): 0.3,
    }
    kinds = set()
    for change in random.choices([*changes], [*changes.values()], k=20_000):
        n = random.randrange(20)
        change(queue, n), change(plain, n)
        kinds.add(type(queue))
        assert [*queue] == plain == queue and len(queue) == len(plain) and None not in queue
        assert (queue[n:-1], queue[1:n], bytes(queue)) == (plain[n:-1], plain[1:n], bytes(plain))
        if n in plain:
            assert (queue.index(n), queue[-1], queue[plain.index(n)]) == (plain.index(n), plain[-1], n)
    assert len(kinds) == 2


def test_the_arrays_that_a_recursive_closure_captured_do_not_pile_up():
    source = """
        function search(n: int) -> int {
            let seen = [for _ in 0..<2000 => n]
            function visit(i: int) -> int { if i > 0 { visit(i - 1) } else { seen[i] } }
            visit(1)
        }
        for n in 0..<6000 { search(n); }
        0
    """
    tracemalloc.start()
    try:
        assert run(source).value == "0"
        assert tracemalloc.get_traced_memory()[1] < 40_000_000  # all 6000 arrays take 96 MB
    finally:
        tracemalloc.stop()
