"""A pytest plugin for `under_wine.sh`: a test that needs what Wine lacks is skipped at that point, and says so."""

import os

import pytest

# Wine gives a file's last change as its time of creation, so a file that is moved and then edited looks like a new one.
_NEED_CREATION_TIMES = {
    "test_history_stays_out_of_scope_when_its_file_has_left",
    "test_a_single_document_is_merged_where_it_has_moved_to_and_undone",
    "test_an_id_follows_a_move_and_ends_with_its_file",
}


def pytest_runtest_setup(item):
    if item.name in _NEED_CREATION_TIMES:
        pytest.skip("Wine keeps no time of creation")


def pytest_configure():
    make_link = os.symlink

    def symlink(target, link, *more, **options):
        make_link(target, link, *more, **options)
        # pytest itself points a link at the newest temporary folder, and does not need it.
        if not (os.path.lexists(link) or str(link).endswith("current")):
            pytest.skip("Wine reports success, but makes no symbolic link")

    os.symlink = symlink
