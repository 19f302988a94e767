"""A pytest plugin for `under_wine.sh`: a test that needs what Wine lacks is skipped at that point, and says so."""

import os

import pytest


def pytest_configure():
    make_link = os.symlink

    def symlink(target, link, *more, **options):
        make_link(target, link, *more, **options)
        if not os.path.lexists(link):
            pytest.skip("Wine reports success, but makes no symbolic link")

    os.symlink = symlink
