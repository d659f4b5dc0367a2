// The model's prediction for inputs of the reader's choice. The chart follows the input that was changed last.
// A value is a number, the index of a level, or a date as days since 1970-01-01.
(() => {
  const { button, chart, html, legend, lineSample, marker, percent, series, shorten, significant, slider } = Explainers;
  const { spread, textWidth, CAUTION, GUIDE, LANGUAGE, PAPER } = Explainers;
  const DAY = 86_400_000;
  const toDate = (days) => new Date(days * DAY);
  const dateText = (days, options) => toDate(days).toLocaleDateString(LANGUAGE, { timeZone: "UTC", ...options });
  const valueText = (input, value) =>
    input.kind === "date" ? dateText(value, { dateStyle: "medium" }) : significant(value, 8);

  // The model. Its terms come as tables, so nothing here knows how a column is encoded.

  const dot = (weights, row) => weights.reduce((sum, weight, index) => sum + weight * row[index], 0);

  // The two neighbours in `at` to interpolate between, and how far the value is from the first to the second.
  function locate(at, value) {
    const above = at.findIndex((place) => place > value);
    const second = above < 0 ? at.length - 1 : Math.min(Math.max(above, 1), at.length - 1);
    const first = Math.max(second - 1, 0);
    return { first, second, share: first === second ? 0 : (value - at[first]) / (at[second] - at[first]) };
  }

  const mix = (from, to, share) => from + share * (to - from);

  function factorColumns({ columns, at, part, level_count: levelCount }, value) {
    if (levelCount) return Array.from({ length: levelCount }, (_, level) => Number(level === value));
    if (part === "month") return columns[toDate(value).getUTCMonth()];
    if (part === "weekday") return columns[(toDate(value).getUTCDay() + 6) % 7];
    if (!at) return columns[value];
    const { first, second, share } = locate(at, value);
    return columns[first].map((from, index) => mix(from, columns[second][index], share));
  }

  function termColumns(factors, values) {
    const [first, second = [1]] = factors.map((factor) => factorColumns(factor, values[factor.input]));
    return first.flatMap((one) => second.map((other) => one * other));
  }

  // How far the interval reaches from the score, down and up. The covariance comes as its lower triangle.
  function intervalReach({ covariance = [], critical, at, below, above }, row, score, inflation) {
    const halves = covariance.map((line, index) => 2 * dot(line, row) - line[index] * row[index]);
    const margin = critical * Math.sqrt(Math.max(dot(halves, row), 0));
    const { first, second, share } = locate(at, score);
    const scatter = (side) => inflation * mix(side[first], side[second], Math.min(Math.max(share, 0), 1));
    return [-Math.hypot(scatter(below), margin), Math.hypot(scatter(above), margin)];
  }

  // Cases scatter more widely after the end of a time series than within it.
  function inflationAt({ inputs, interval: { forecast } }, values) {
    return forecast?.inputs.some((index) => values[index] > inputs[index].high) ? forecast.inflation : 1;
  }

  function softmax(scores) {
    const odds = scores.map((score) => Math.exp(score - Math.max(...scores)));
    const total = odds.reduce((sum, value) => sum + value);
    return odds.map((value) => value / total);
  }

  const INVERSE_LINKS = {
    identity: (scores) => scores,
    log: (scores) => scores.map((score) => Math.exp(Math.min(score, 700))),
    logit: (scores) => softmax([0, ...scores]),
  };

  const hasInterval = ({ interval, weights }) => Boolean(interval) && weights.length === 1;

  // `estimates` has one number, or a probability for each class. `ends` is the interval of the last one, or empty.
  function predict(data, values) {
    const inverseLink = INVERSE_LINKS[data.link];
    const row = [1, ...data.terms.flatMap((factors) => termColumns(factors, values))];
    const scores = data.weights.map((weights) => dot(weights, row));
    const [lowest, highest] = data.limits ?? [];
    const bounded = scores.map((score) => Math.min(Math.max(score, lowest ?? -Infinity), highest ?? Infinity));
    const reaches = hasInterval(data) ? intervalReach(data.interval, row, scores[0], inflationAt(data, values)) : [];
    return { estimates: inverseLink(bounded), ends: reaches.map((reach) => inverseLink([bounded[0] + reach]).at(-1)) };
  }

  // The fields. Each has its `row`, `show(value)`, and `mistake()`, the key of a sentence on text that it cannot use.

  // A comma parts thousands where it can, as in 1,234, and is otherwise the decimal mark, as in 45,5.
  function parseNumber(typed) {
    const text = typed.normalize("NFKC").trim().replace(/^[−ー]/, "-").replace("。", ".").replaceAll("、", ",");
    const hasThousands = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
    const plain = hasThousands ? text.replaceAll(",", "") : text.replace(",", ".");
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  }

  function levelField(input, choose) {
    const select = html("select", {}, ...input.levels.map((level) => html("option", {}, level)));
    select.addEventListener("input", () => choose(select.selectedIndex));
    return {
      row: html("label", { class: "explainer-field" }, html("span", {}, input.label), select),
      show: (value) => (select.selectedIndex = value),
      mistake: () => null,
    };
  }

  function numberBox(input) {
    // A phone's decimal keypad has no minus sign.
    const box = html("input", { type: "text", inputmode: input.low < 0 ? "text" : "decimal" });
    const read = () => parseNumber(box.value);
    function mistake() {
      if (!(Math.abs(read()) < 1e100)) return "not_a_number";
      return input.positive && read() <= 0 ? "not_positive" : null;
    }
    return { box, read, mistake, write: (value) => (box.value = value) };
  }

  function dateBox() {
    const box = html("input", { type: "date", max: "9999-12-31" });
    return {
      box,
      read: () => box.valueAsNumber / DAY,
      mistake: () => (box.value ? null : "not_a_date"),
      write: (days) => (box.valueAsNumber = Math.round(days) * DAY),
    };
  }

  function sliderField(input, choose, say) {
    const { label: name, stops } = input;
    const { box, read, write, mistake } = input.kind === "date" ? dateBox() : numberBox(input);
    // After Back only the box is restored, since the slider cannot hold every value that can be typed.
    const control = slider(name, { min: 0, max: stops.length - 1, autocomplete: "off" }, () => {
      show(stops[control.input.value]);
      choose(read());
    });
    box.className = "explainer-box";
    box.setAttribute("aria-label", say("exact", { name }));
    control.shown.replaceWith(box);

    function moveSlider(value) {
      const { first, second, share } = locate(stops, value);
      control.input.value = share < 0.5 ? first : second;
      control.show(valueText(input, value));
    }

    function show(value) {
      write(value);
      moveSlider(value);
    }

    box.addEventListener("input", () => {
      if (!mistake()) moveSlider(read());
      choose(mistake() ? null : read());
    });
    // Writing the number back shows how it was read.
    if (input.kind === "number") box.addEventListener("change", () => mistake() || write(read()));
    return { row: control.row, box, show, mistake };
  }

  function foldedFields(inputs, fields, say) {
    const MOST_NAMED = 8;
    const labels = inputs.filter((input) => input.folded).map((input) => input.label);
    if (!labels.length) return [];
    const names = labels.slice(0, MOST_NAMED).join(say("list_separator"));
    const count = labels.length - MOST_NAMED;
    const summary = html("summary", {}, say(count > 0 ? "fixed_many" : "fixed", { names, count }));
    const rows = fields.filter((_, index) => inputs[index].folded).map((field) => field.row);
    return [html("details", {}, summary, html("div", { class: "explainer-fields" }, ...rows))];
  }

  // The prediction and its warnings, in words

  // No model is certain, so a probability never rounds to 0% or 100%.
  function probabilityText(probability, say) {
    if (probability > 0.999) return say("nearly_certain", { percent: percent(0.999) });
    if (probability < 0.001) return say("nearly_never", { percent: percent(0.001) });
    return percent(probability);
  }

  const intervalName = (data, say) => say(data.classes ? "probability_interval" : "interval");

  function describePrediction(data, say, { estimates, ends }) {
    const { classes, outcome, digits } = data;
    const text = (value) => (classes ? probabilityText(value, say) : significant(value, digits));
    const entry = (name, shown, attributes) => html("p", attributes, html("span", {}, name), " ", html("b", {}, shown));
    if (classes?.length > 2) return classes.map((name, index) => entry(name, text(estimates[index])));
    const estimate = entry(outcome, text(estimates.at(-1)));
    if (!ends.length) return [estimate];
    // A log link cannot give 0, so an interval that reaches it starts at a tiny share of the prediction.
    const [low, high] = ends.map((end) => (data.link === "log" && end < 1e-5 * estimates[0] ? 0 : end)).map(text);
    return [estimate, entry(intervalName(data, say), say("range", { low, high }), { class: "explainer-range" })];
  }

  function impossibility({ floor, ceiling }, say, [estimate]) {
    if (estimate < (floor ?? -Infinity)) return [say("below_floor", { limit: significant(floor) })];
    if (estimate > (ceiling ?? Infinity)) return [say("above_ceiling", { limit: significant(ceiling) })];
    return [];
  }

  // For a table of people, `low` and `high` are not the data's extremes, and the words must not say that they are.
  const rangeKey = (data, key) => (data.usualRanges ? `${key}_usual` : key);
  const isOutside = (input, value) => input.kind !== "level" && (value < input.low || value > input.high);

  function outsideTheData(data, say, values) {
    const outside = data.inputs.filter((input, index) => isOutside(input, values[index]));
    return outside.map((input) =>
      say(rangeKey(data, "outside"), {
        name: input.label,
        low: valueText(input, input.low),
        high: valueText(input, input.high),
      }),
    );
  }

  function unseenCombinations({ inputs, unseen = [] }, say, values) {
    return unseen.flatMap(({ inputs: [i, j], pairs }) => {
      if (!pairs.some(([one, other]) => one === values[i] && other === values[j])) return [];
      const levels = { first_level: inputs[i].levels[values[i]], second_level: inputs[j].levels[values[j]] };
      return [say("unseen", { first: inputs[i].label, second: inputs[j].label, ...levels })];
    });
  }

  // The chart

  const HEIGHT = 205;
  const DASHES = ["none", "6 3", "2 2", "8 3 2 3", "12 3", "6 2 2 2 2 2"];
  const lineStyle = (order) => ({ stroke: series(order), "stroke-dasharray": DASHES[order] });
  const heights = (swept) => swept.flatMap(({ estimates, ends }) => [...estimates, ...ends]);

  // The prediction at each of `places` of one input, with the others at `values`.
  function sweep(data, values, index, places) {
    const changedTo = (at) => values.map((value, other) => (other === index ? at : value));
    return places.map((at) => ({ at, ...predict(data, changedTo(at)) }));
  }

  function placesToDraw(input, value) {
    if (input.kind === "level") return [...input.levels.keys()];
    const [low, high] = [Math.min(input.stops[0], value), Math.max(input.stops.at(-1), value)];
    if (input.kind === "date") return daysToDraw(low, high, value);
    return input.positive ? spread(Math.log(low), Math.log(high), 81).map(Math.exp) : spread(low, high, 81);
  }

  // Over a long span the line keeps to the chosen day of the week, or a weekly pattern would look like noise.
  function daysToDraw(low, high, chosen) {
    const MOST = 150;
    const step = high - low <= MOST ? 1 : 7 * Math.ceil((high - low) / (14 * MOST));
    const first = chosen - step * Math.floor((chosen - low) / step);
    return Array.from({ length: Math.floor((high - first) / step) + 1 }, (_, index) => first + index * step);
  }

  // Ticks on the first days of years or months, or on days.
  function dateAxis([low, high]) {
    const MOST = 4;
    const monthOf = (days) => 12 * (toDate(days).getUTCFullYear() - 1970) + toDate(days).getUTCMonth();
    const [first, last] = [monthOf(low - 1) + 1, monthOf(high)];
    if (last - first < 1) {
      const ticks = [...new Set(spread(Math.ceil(low), Math.floor(high), MOST).map(Math.round))];
      return { ticks, format: (days) => dateText(days, { month: "short", day: "numeric" }) };
    }
    const needed = (last - first + 1) / MOST;
    const step = [1, 2, 3, 6, 12, 24, 60].find((months) => months >= needed) ?? 120 * Math.ceil(needed / 120);
    const months = spread(0, MOST, MOST + 1).map((index) => (Math.ceil(first / step) + index) * step);
    return {
      ticks: months.filter((month) => month <= last).map((month) => Date.UTC(1970, month) / DAY),
      format: (days) => dateText(days, { year: "numeric", month: step < 12 ? "short" : undefined }),
    };
  }

  function outcomeAxis({ classes, outcome: label }, shown) {
    if (classes) return { range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0), label };
    const [low, high] = [Math.min(...shown), Math.max(...shown)];
    const room = Math.max(0.05 * (high - low), 1e-9 * Math.abs(high)) || 1;
    return { range: [low - room, high + room], label };
  }

  // Of two classes, one says it all. Of many, those that reach the highest probabilities are drawn.
  function outputsToDraw({ classes, classesDrawn }, swept) {
    if (!(classes?.length > 2)) return [classes ? 1 : 0];
    const peaks = classes.map((_, output) => Math.max(...swept.map(({ estimates }) => estimates[output])));
    const likeliest = [...classes.keys()].sort((a, b) => peaks[b] - peaks[a]);
    return likeliest.slice(0, classesDrawn).sort((a, b) => a - b);
  }

  function drawLegend(data, say, input, outputs) {
    const isLevel = input.kind === "level";
    const sample = (order) => (isLevel ? (x, y) => marker(order, x, y, 3) : lineSample(lineStyle(order)));
    const swatch = (stroke, opacity) => lineSample({ stroke, opacity, "stroke-width": 8 });
    const entries = [];
    if (outputs.length > 1) entries.push(...outputs.map((output, order) => [data.classes[output], sample(order)]));
    if (hasInterval(data)) entries.push([say("prediction"), sample(0)], [intervalName(data, say), swatch(series(0), 0.2)]);
    if (!isLevel) entries.push([say(rangeKey(data, "beyond")), swatch(CAUTION, 0.15)]);
    return legend(entries);
  }

  function drawLines({ input, value, swept, outputs, box, yAxis }) {
    const [from, to] = [swept[0].at, swept.at(-1).at];
    const range = from < to ? [from, to] : [from - 1, to + 1];
    const ticks = input.stops.length === 2 && to - from === 1 ? input.stops : undefined;
    const xAxis = input.kind === "date" ? dateAxis(range) : { ticks, logged: input.positive };
    const plot = chart(box, { range, label: input.label, ...xAxis }, yAxis);
    const [bottom, top] = yAxis.range;
    const beyond = [[from, input.low], [input.high, to]]
      .filter(([left, right]) => left < right)
      .map(([left, right]) => plot.area([[left, bottom], [left, top], [right, top], [right, bottom]], CAUTION, 0.09));
    const edge = (side) => swept.map(({ at, ends }) => [at, ends[side]]);
    const band = swept[0].ends.length ? [plot.area([...edge(0), ...edge(1).reverse()], series(0), 0.16)] : [];
    const lines = outputs.map((output, order) =>
      plot.line(swept.map(({ at, estimates }) => [at, estimates[output]]), lineStyle(order)),
    );
    return { plot, parts: [...beyond, ...band, ...lines], at: value };
  }

  // When the levels' names do not all fit, the levels are ranked and the chosen one alone is named.
  function drawLevels({ input, value, swept, outputs, box, yAxis }, say) {
    const ROOM = 280;
    const slot = ROOM / swept.length;
    const allFit = input.levels.every((level) => textWidth(level) < slot);
    const ranked = allFit ? swept : [...swept].sort((a, b) => a.estimates[outputs[0]] - b.estimates[outputs[0]]);
    const at = ranked.findIndex((level) => level.at === value);
    const xAxis = {
      range: [-0.5, ranked.length - 0.5],
      ticks: allFit ? [...ranked.keys()] : [at],
      format: (place) => shorten(input.levels[ranked[place].at], ROOM),
      label: allFit ? input.label : say("ranked", { name: input.label }),
    };
    const plot = chart(box, xAxis, yAxis);
    const bar = { stroke: series(0), "stroke-width": Math.min(0.7 * slot, 10), opacity: 0.2 };
    const parts = ranked.flatMap(({ estimates, ends }, place) => [
      plot.line(ends.map((end) => [place, end]), bar),
      ...outputs.map((output, order) => marker(order, plot.x(place), plot.y(estimates[output]), Math.min(slot / 3, 3))),
    ]);
    return { plot, parts, at };
  }

  // All inputs share one vertical scale as far as they can, so that a steeper line means a stronger input.
  function usualHeights(data) {
    const typical = data.inputs.map((input) => input.typical);
    return data.inputs.flatMap((input, index) => {
      const places = input.kind === "level" ? [...input.levels.keys()] : [input.low, input.high];
      return input.folded ? [] : heights(sweep(data, typical, index, places));
    });
  }

  function drawChart(data, say, values, index, usual) {
    const [input, value] = [data.inputs[index], values[index]];
    const swept = sweep(data, values, index, placesToDraw(input, value));
    const outputs = outputsToDraw(data, swept);
    const key = drawLegend(data, say, input, outputs);
    const yAxis = outcomeAxis(data, [...usual, ...heights(swept)]);
    const scene = { input, value, swept, outputs, yAxis, box: { top: key.height, bottom: HEIGHT } };
    const { plot, parts, at } = input.kind === "level" ? drawLevels(scene, say) : drawLines(scene);
    const { estimates } = predict(data, values);
    const current = outputs.map((output, order) =>
      marker(order, plot.x(at), plot.y(estimates[output]), 4.5, { stroke: PAPER, "stroke-width": 1.5 }),
    );
    const guide = plot.line(yAxis.range.map((height) => [at, height]), GUIDE);
    return [...key.parts, ...plot.axes(), ...parts, guide, ...current];
  }

  // The panel

  Explainers.define("what-if", ({ data, say, view }) => {
    const { inputs } = data;
    const values = [];
    const usual = usualHeights(data);
    const fields = inputs.map((input, index) => {
      const makeField = input.kind === "level" ? levelField : sliderField;
      return makeField(input, (value) => choose(index, value), say);
    });
    const readout = html("div", { class: "explainer-prediction", role: "status" });
    const warning = html("div", { class: "explainer-warning", role: "status" });
    readout.classList.toggle("explainer-pinned", !(data.classes?.length > 3));

    // Text that cannot be used comes as null, and leaves the value as it was.
    function choose(index, value) {
      values[index] = value ?? values[index];
      const prediction = predict(data, values);
      const impossible = impossibility(data, say, prediction.estimates);
      const unsupported = [...outsideTheData(data, say, values), ...unseenCombinations(data, say, values)];
      const mistakes = markFields();
      const doubt = unsupported.length ? say(rangeKey(data, "unsupported")) : "";
      const flag = impossible.length ? say("impossible") : doubt;
      readout.replaceChildren(...describePrediction(data, say, prediction), html("p", { class: "explainer-flag" }, flag));
      readout.classList.toggle("explainer-outside", Boolean(flag));
      warning.replaceChildren(...[...mistakes, ...impossible, ...unsupported].map((text) => html("p", {}, text)));
      view(HEIGHT, drawChart(data, say, values, index, usual), say("live_alt", { name: inputs[index].label }));
    }

    // Colours the fields that are outside the data or hold a mistake, and returns a sentence for each mistake.
    function markFields() {
      return fields.flatMap((field, index) => {
        const [input, value, mistake] = [inputs[index], values[index], field.mistake()];
        field.row.classList.toggle("explainer-outside", isOutside(input, value));
        field.box?.setAttribute("aria-invalid", Boolean(mistake));
        return mistake ? [say(mistake, { name: input.label, value: valueText(input, value) })] : [];
      });
    }

    function reset() {
      inputs.forEach((input, index) => {
        values[index] = input.typical;
        fields[index].show(input.typical);
      });
      choose(0, values[0]);
    }

    reset();
    const rows = fields.filter((_, index) => !inputs[index].folded).map((field) => field.row);
    // The warnings come after the button, which they would otherwise move from under the pointer.
    return [
      readout,
      html("div", { class: "explainer-fields", role: "group", "aria-label": say("inputs") }, ...rows),
      ...foldedFields(inputs, fields, say),
      html("div", { class: "explainer-buttons" }, button(say("reset"), reset)),
      warning,
      ...(data.note ? [html("p", { class: "explainer-note" }, data.note)] : []),
    ];
  });
})();
