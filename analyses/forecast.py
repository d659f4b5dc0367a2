"""The next periods of a series, with 95% ranges that are calibrated on forecasts from earlier origins."""

from kaiki import Blocks, Data, InputError, NotApplicable, Translator, written_option

from .forecasting import exhibits, grounds, story
from .forecasting.new_rows import message
from .forecasting.outlook import outlook_of
from .forecasting.result import Forecast
from .forecasting.series import MIN_PERIODS
from .forecasting.wording import Wording
from .model import compute as compute_model
from .options import SearchOptions
from .writeup.voice import Voice

BLOCKS = (
    "headline",
    "summary",
    "alert",
    "chart",
    "findings",
    "history",
    "table",
    "units",
    "assumptions",
    "accuracy",
    "cautions",
    "method",
)
MAX_HORIZON = 1000
Options = SearchOptions


def compute(data: Data, options: Options) -> Forecast:
    if options.horizon and options.horizon % 1:
        raise InputError(message("horizon_not_whole", option=written_option("horizon", options.horizon)))
    if options.horizon and options.horizon > MAX_HORIZON:
        option = written_option("horizon", options.horizon)
        raise InputError(message("horizon_too_long", option=option, limit=MAX_HORIZON))
    model = compute_model(data, options)
    if not (outlook := outlook_of(model)):
        reason = "few_people" if data.people and model.time else "no_series"
        raise NotApplicable(reason, {"periods": MIN_PERIODS}, values={"target": model.target})
    return Forecast.of(model, outlook, int(options.horizon) if options.horizon else None)


def present(forecast: Forecast, t: Translator) -> Blocks:
    words = Wording(forecast, Voice(forecast.model, t).t.beside(__file__))
    return {
        "headline": story.headline(words),
        "summary": story.summary(words),
        "alert": story.alert(words),
        "chart": exhibits.forecast_figure(words),
        "findings": story.findings(words),
        "history": exhibits.history_figure(words) or [],
        "table": exhibits.periods_table(words),
        "units": exhibits.units_table(words) or [],
        "assumptions": grounds.assumptions(words),
        "accuracy": grounds.accuracy(words),
        "cautions": grounds.cautions(words),
        "method": grounds.method(words),
    }
