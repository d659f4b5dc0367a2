import re

import numpy as np
import pytest
from colorspacious import cspace_convert
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist

from kaiki.figures import PALETTE
from kaiki.render.environment import THEME

STYLES = (THEME / "assets/colors.css").read_text(encoding="utf-8")
LIGHT, DARK = zip(*re.findall(r"--fig-c\d: var\(--light, (#\w+)\) var\(--dark, (#\w+)\)", STYLES), strict=True)


def test_a_saved_figure_has_the_colours_of_the_light_page():
    assert LIGHT == PALETTE


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("deficiency", ["protanomaly", "deuteranomaly", "tritanomaly"])
def test_groups_stay_apart_for_colour_blind_readers(colours, deficiency):
    eye = {"name": "sRGB1+CVD", "cvd_type": deficiency, "severity": 100}
    seen = np.clip(cspace_convert([to_rgb(colour) for colour in colours], eye, "sRGB1"), 0, 1)
    # Okabe and Ito's palette reaches 11.
    assert pdist(cspace_convert(seen, "sRGB1", "CAM02-UCS")).min() > 10
