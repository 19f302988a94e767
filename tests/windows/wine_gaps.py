"""A pytest plugin for `under_wine.sh`: a test that needs what Wine lacks is skipped at that point, and says so."""

import os

import pytest


def pytest_configure():
    make_link = os.symlink

    def symlink(target, link, *more, **options):
        make_link(target, link, *more, **options)
        # pytest itself points a link at the newest temporary folder, and does not need it.
        if not (os.path.lexists(link) or str(link).endswith("current")):
            pytest.skip("Wine reports success, but makes no symbolic link")

    os.symlink = symlink
