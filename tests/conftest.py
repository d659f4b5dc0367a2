from pathlib import Path

import pytest
from samples import STARTER, copy_starter, rent_table

import kaiki
from kaiki.site.blog import build_blog
from kaiki.site.output import write_output


@pytest.fixture(scope="session")
def starter_site(tmp_path_factory) -> Path:
    blog = copy_starter(tmp_path_factory.mktemp("starter") / STARTER.name)
    write_output(build_blog(blog), blog / "site")
    return blog / "site"


@pytest.fixture(scope="session")
def sample_report(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("sample")
    rent_table().to_csv(folder / "rent.csv", index=False)
    return kaiki.report(folder / "rent.csv", "家賃（万円）", folder / "report").index.parent
