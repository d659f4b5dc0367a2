"""What `--hide` and `add` keep back."""

import json
import tomllib

import pytest
from samples import append, find_program, read_files, rent_table, replace_in, run

SECRET, LEVELS = "査定（非公開）", ["優良物件", "要注意物件"]


@pytest.fixture
def table(tmp_path):
    frame = rent_table(60).drop(columns="物件ID")
    frame.to_csv(tmp_path / "plain.csv", index=False)
    frame.assign(**{SECRET: LEVELS * 30}).to_csv(tmp_path / "rent.csv", index=False)
    return "rent.csv"


def traces(folder):
    words = [word.encode() for word in ("査定", "--hide", *LEVELS)]
    return [name for name, content in read_files(folder).items() if any(word in content for word in words)]


def test_a_hidden_column_leaves_no_trace_in_a_report(kaiki_command, table, tmp_path):
    done = kaiki_command("report", table, "-y", "家賃", "--hide", "査定", "--categorical", "査定")
    assert done.status == 0 and "査定" not in done.out
    assert traces(tmp_path / "rent-report") == []
    without = json.loads(kaiki_command("report", "plain.csv", "-y", "家賃", "--json").out)
    assert json.loads((tmp_path / "rent-report/results.json").read_bytes())["analyses"] == without["analyses"]


def test_a_hidden_column_leaves_no_trace_in_a_blog(blog, kaiki_command, table):
    kaiki_command("add", table, "--hide", "査定", "--categorical", "査定", "--site", blog)
    append(blog / "posts/rent/post.toml", f'[columns."{SECRET}".levels]\n"{LEVELS[0]}" = "good"\n')
    assert kaiki_command("build", blog).status == 0 and traces(blog / "site") == []
    replace_in(blog / "posts/rent/post.toml", "[data]", "[data]\ndownload = true")
    assert kaiki_command("build", blog).status == 0 and traces(blog / "site") == []
    assert (blog / "site/en/rent/rent.csv").exists()


def test_a_column_that_prepare_drops_leaves_no_trace(blog, kaiki_command, table):
    kaiki_command("add", table, "--categorical", "査定", "--site", blog)
    source = f"def prepare(frame):\n    return frame.drop(columns='{SECRET}')\n"
    (blog / "posts/rent/prepare.py").write_text(source, encoding="utf-8")
    assert kaiki_command("build", blog).status == 0 and traces(blog / "site") == []


@pytest.mark.parametrize("arguments", [["-y", "家賃", "-x", "査定"], ["-y", "査定"]])
def test_a_hidden_column_cannot_be_used(kaiki_command, table, arguments):
    done = kaiki_command("report", table, "--hide", "査定", *arguments)
    assert done.status == 2 and "is hidden" in done.err


def test_a_misspelt_hidden_column_is_an_error_and_no_leak(kaiki_command, table, tmp_path):
    assert kaiki_command("report", table, "--hide", "査定額").status == 2
    assert not (tmp_path / "rent-report").exists()


@pytest.mark.parametrize(
    ("file", "options", "withheld"),
    [("plain.csv", [], False), ("plain.csv", ["--hide", "区"], True), ("#ids [1].csv", [], True)],
)
def test_add_keeps_a_table_out_of_git_and_says_whether_it_may_go_in(
    blog, kaiki_command, table, file, options, withheld
):
    rent_table(60).to_csv("#ids [1].csv", index=False)
    done = kaiki_command("add", file, "--site", blog, "--slug", "new", *options)
    run(find_program("git"), "init", blog)
    offered = run("git", "-C", blog, "ls-files", "--others", "--exclude-standard", "posts/new")
    assert "post.toml" in offered
    assert ".csv" not in offered and ("withholds" in done.out, "git add -f" in done.out) == (withheld, not withheld)


def test_next_months_table_cannot_change_the_reference(blog, kaiki_command, table):
    kaiki_command("add", "plain.csv", "-y", "家賃", "--site", blog, "--lang", "en")
    settings = tomllib.loads((blog / "posts/plain/post.toml").read_text(encoding="utf-8"))
    kaiki_command("build", blog)
    before = json.loads((blog / "site/results/plain.json").read_bytes())["analyses"]
    later = rent_table(200).drop(columns="物件ID")
    later.loc[:99, "区"] = "あらかわ区"
    later.to_csv(blog / "posts/plain/plain.csv", index=False)
    assert kaiki_command("build", blog).status == 0
    after = json.loads((blog / "site/results/plain.json").read_bytes())["analyses"]
    models = [name for name in settings["analyses"] if "references" in before[name]]
    assert models and all(after[name]["references"] == before[name]["references"] != {} for name in models)


def test_a_pinned_reference_may_become_rare_but_not_vanish_unsaid(blog, kaiki_command, table):
    kaiki_command("add", "plain.csv", "-y", "家賃", "--site", blog, "--lang", "en")
    post = blog / "posts/plain"
    pinned = tomllib.loads((post / "post.toml").read_text(encoding="utf-8"))["analyses"]["model"]["reference"]["区"]
    later = rent_table(400).drop(columns="物件ID")
    later = later[later["区"] != pinned]
    later.to_csv(post / "plain.csv", index=False)
    done = kaiki_command("build", blog)
    assert done.status == 2 and "posts/plain/post.toml" in done.err and pinned in done.err.partition("Error")[2]
    later.iloc[0, later.columns.get_loc("区")] = pinned
    later.to_csv(post / "plain.csv", index=False)
    assert kaiki_command("build", blog).status == 0
    assert json.loads((blog / "site/results/plain.json").read_bytes())["analyses"]["model"]["references"] == {
        "区": pinned
    }
