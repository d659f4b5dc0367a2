"""The Markdown of a generated post. It holds placeholders alone, and never a name or value from the table."""

from ..core.messages import Language, catalog_beside
from ..posts.post import Post


def outline(post: Post, language: Language) -> str:
    applying = [name for name, run in post.runs.items() if run.outcome.applies]
    model = next((name for name in ("ols", "logistic") if name in post.runs), None)
    plots = [name for name in ("pairplot", "heatmap") if name in applying]
    if model is None:
        sections = ["table_title" if post.table and post.table.name else "frame_title", "table", *plots]
    elif model not in applying:
        sections = [f"{model}_title", "no_model", "data", *plots]
    else:
        comparison = [name for name in applying if name == "sklearn_comparison"]
        sections = [f"{model}_title", "findings", model, "cautions", "data", *plots, f"{model}_details", "checks"]
        sections += comparison
    texts = catalog_beside(__file__)
    return "\n\n".join(texts[name][language].strip() for name in sections).replace("MODEL", model or "") + "\n"
