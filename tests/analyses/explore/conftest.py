from dataclasses import replace

import pytest

from kaiki.tables import read_table


@pytest.fixture
def run():
    """Computes an analysis on a DataFrame."""

    def compute(analysis, frame, *, people=False, **options):
        return analysis.compute(replace(read_table(frame), people=people), analysis.Options(**options))

    return compute
