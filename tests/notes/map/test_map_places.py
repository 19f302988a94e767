"""Where the map puts its dots."""

import numpy as np
import pytest

from topaz.workspace.notes.map import layout
from topaz.workspace.notes.map.geometry import geometry


def distances(places):
    front = np.array(places)[:, :2]
    found = np.linalg.norm(front[:, None] - front, axis=2)
    np.fill_diagonal(found, np.inf)
    return found


def share_beside_their_own(places, groups):
    return np.mean(groups[distances(places).argmin(axis=1)] == groups)


def test_notes_of_one_folder_lie_together_at_every_run():
    groups = np.arange(120) % 4
    paths = [f"folder {group}/{number}.md" for number, group in enumerate(groups)]
    places = layout.by_links(paths, [])
    assert share_beside_their_own(places, groups) > 0.9
    assert (places == layout.by_links(paths, [])).all()


def test_linked_notes_lie_together_in_a_vault_without_folders():
    groups = np.arange(120) % 4
    links = [(number, (number + 4 * step) % 120) for number in range(120) for step in (1, 7, 12)]
    assert share_beside_their_own(layout.by_links([f"{n}.md" for n in range(120)], links), groups) > 0.9


@pytest.mark.parametrize("count", [0, 1, 2])
def test_the_smallest_vaults_have_places(count):
    places = layout.fitted(layout.by_links(["a.md", "b/c.md"][:count], [(0, 0)][:count])).places
    assert len(set(places)) == count and np.isfinite(places).all()


@pytest.mark.parametrize("spread", [0, 0.01, 1])
def test_no_dot_covers_another(spread):
    points = np.random.default_rng(1).normal(size=(400, 3)) * spread
    points[0] = 1
    places, gap = layout.fitted(points)
    assert distances(places).min() > 0.9 * gap >= 0.0009


@pytest.mark.parametrize("outlier", [0, 50])
def test_a_crowd_keeps_its_shape(outlier):
    points = np.random.default_rng(1).normal(size=(2000, 3))
    points[0] = outlier
    places = np.array(layout.fitted(points).places)[1:]
    in_deviations = (places - places.mean(axis=0)) / places[:, 2].std() * points[1:, 2].std()
    assert np.abs(in_deviations - points[1:]).max() < 0.5


def test_a_dot_with_room_stays_where_it_is():
    points = np.array([[-4.0, 0, 1], [4, 0, -1], [0, 2, 2], [0, -2, -2]])
    assert np.allclose(layout.fitted(points).places, points / 4, atol=0.01)


def notes_on_topics(footer):
    """Vectors, lengths and topics. A short note is mostly its footer, which has a direction of its own."""
    dice = np.random.default_rng(2)
    topics, lengths = np.arange(90) % 3, np.exp(dice.uniform(3, 7.6, 90)).astype(int)
    vectors = 0.5 * np.eye(16)[topics] + dice.normal(size=(90, 16)) / 50
    vectors[:, 15] += 2 * footer / (footer + lengths)
    return vectors, lengths, topics


def test_length_runs_into_the_depth_and_leaves_the_front_to_meaning():
    vectors, lengths, topics = notes_on_topics(footer=200)
    axes = geometry(vectors, lengths).axes
    across, down, depth = (np.corrcoef(axis, np.log1p(lengths))[0, 1] for axis in axes.positions.T)
    assert axes.is_length_depth and axes.length_correlation > 0.9
    assert abs(across) < 0.01 and abs(down) < 0.01 and depth > 0.9
    assert share_beside_their_own(axes.positions, topics) == 1


def test_otherwise_the_axes_are_the_principal_components():
    vectors, lengths, _ = notes_on_topics(footer=0)
    axes = geometry(vectors, lengths).axes
    values = np.linalg.svd(vectors - vectors.mean(axis=0), compute_uv=False)
    assert not axes.is_length_depth
    assert np.allclose(np.linalg.norm(axes.positions, axis=0), values[:3])
    assert axes.share == round(np.square(values[:3]).sum() / np.square(values).sum(), 3)


@pytest.mark.parametrize("shape", [(1, 4), (2, 1), (20, 4)])
def test_vectors_that_do_not_differ_lie_at_the_origin(shape):
    assert not geometry(np.ones(shape), range(shape[0])).axes.positions.any()
