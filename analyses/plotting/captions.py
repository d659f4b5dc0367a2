"""What a caption says when a figure keeps single people out of sight."""

from kaiki import SMALLEST_GROUP, Translator

from .clouds import Cloud


def explain_people(cloud: Cloud, t: Translator) -> str:
    """Empty unless the rows are people."""
    if not cloud.people:
        return ""
    return t.beside(__file__)("cells" if cloud.points is None else "means", fewest=SMALLEST_GROUP)
