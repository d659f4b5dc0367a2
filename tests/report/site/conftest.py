from contextlib import suppress

import pytest


@pytest.fixture
def link_folder():
    """Skips the test where there are no symbolic links: Windows needs a privilege, and Wine silently makes none."""

    def link(path, target):
        with suppress(OSError):
            path.symlink_to(target, target_is_directory=True)
        if not path.is_symlink():
            pytest.skip("This test needs symbolic links.")

    return link
