// The model's prediction for inputs of the reader's choice. The chart follows the input that was changed last.
Explainers.define("what-if", ({ data, say, view }) => {
  const { button, chart, html, legend, lineSample, marker, percent, series, shorten, significant, slider } = Explainers;
  const { spread, textWidth, CAUTION, GUIDE, PAPER } = Explainers;
  const { inputs, classes, interval } = data;
  const HEIGHT = 205;
  const DASHES = ["none", "6 3", "2 2", "8 3 2 3", "12 3", "6 2 2 2 2 2"];
  const typical = inputs.map((input) => input.typical);
  let values = [...typical];

  // The model

  const dot = (weights, terms) => weights.reduce((sum, weight, index) => sum + weight * terms[index], 0);

  // One estimate for each class, or a single one with the ends of its interval.
  function predict(chosen) {
    const terms = [1, ...inputs.flatMap((input, index) => offsets(input, chosen[index]))];
    const scores = data.weights.map((weights) => dot(weights, terms));
    if (classes) {
      const odds = [0, ...scores].map((score) => Math.exp(score - Math.max(0, ...scores)));
      return { estimates: odds.map((value) => value / odds.reduce((sum, other) => sum + other)), ends: [] };
    }
    const restore = (score) => (data.logged ? Math.exp(Math.min(score, 700)) : score);
    const ends = interval ? [-1, 1].map((side) => scores[0] + side * margin(terms)) : [];
    return { estimates: scores.map(restore), ends: ends.map(restore) };
  }

  function offsets(input, value) {
    if (input.levels) return input.coded.map((code) => (code === value) - (code === input.typical));
    return [input.logged ? Math.log(value / input.typical) : value - input.typical];
  }

  // The covariance comes as its lower triangle.
  function margin(terms) {
    const rows = interval.covariance.map((row, index) => 2 * dot(row, terms) - row[index] * terms[index]);
    return interval.critical * Math.sqrt(Math.max(dot(rows, terms), 0) + interval.sigma ** 2);
  }

  const sweep = (chosen, index, places) => places.map((at) => ({ at, ...predict(chosen.with(index, at)) }));
  const heights = (swept) => swept.flatMap(({ estimates, ends }) => [...estimates, ...ends]);
  const isOutside = (input, index) => values[index] < input.low || values[index] > input.high;

  // The controls

  function levelField(input, index) {
    const select = html("select", {}, ...input.levels.map((level) => html("option", {}, level)));
    select.addEventListener("change", () => change(index, select.selectedIndex));
    const row = html("label", { class: "explainer-field" }, html("span", {}, input.label), select);
    return { row, show: () => (select.selectedIndex = values[index]) };
  }

  function numberField(input, index) {
    const { label: name, stops } = input;
    const control = slider(name, { min: 0, max: stops.length - 1 }, () => change(index, stops[control.input.value]));
    const box = html("input", { type: "number", class: "explainer-box", step: "any", "aria-label": say("exact", { name }) });
    control.shown.replaceWith(box);
    box.addEventListener("change", () => {
      const typed = box.valueAsNumber;
      const isUsable = Math.abs(typed) < 1e100 && (typed > 0 || !input.logged);
      change(index, isUsable ? typed : values[index]);
      if (!isUsable) warning.append(html("p", {}, say("invalid", { name, value: significant(values[index]) })));
    });
    function show() {
      const above = stops.findIndex((stop) => stop >= values[index]);
      control.input.value = above < 0 ? stops.length - 1 : above;
      control.show(significant(values[index]));
      control.row.classList.toggle("explainer-outside", isOutside(input, index));
      box.value = values[index];
    }
    return { row: control.row, show };
  }

  const fields = inputs.map((input, index) => (input.levels ? levelField : numberField)(input, index));
  const readout = html("div", { class: "explainer-prediction", role: "status" });
  const warning = html("div", { class: "explainer-warning", role: "status" });

  function change(index, value) {
    values[index] = value;
    fields.forEach((field) => field.show());
    const now = predict(values);
    readout.replaceChildren(...describe(now));
    warning.replaceChildren(
      ...inputs.filter(isOutside).map(({ label, low, high }) =>
        html("p", {}, say("outside", { name: label, low: significant(low, 6), high: significant(high, 6) })),
      ),
    );
    draw(index, now);
  }

  function reset() {
    values = [...typical];
    change(0, values[0]);
  }

  function describe({ estimates, ends }) {
    const figure = (name, value, attributes) =>
      html("p", attributes, html("span", {}, name), " ", html("b", {}, value));
    if (classes?.length > 2) return classes.map((name, index) => figure(name, percent(estimates[index])));
    if (classes) return [figure(data.outcome, percent(estimates[1]))];
    const [estimate, low, high] = [...estimates, ...ends].map((value) => significant(value, data.digits));
    const range = interval ? [figure(say("interval"), say("range", { low, high }), { class: "explainer-range" })] : [];
    return [figure(data.outcome, estimate), ...range];
  }

  // The chart

  // All inputs share one vertical scale as far as they can, so that a steeper line means a stronger input.
  const usual = inputs.flatMap((input, index) =>
    heights(sweep(typical, index, input.levels ? [...input.levels.keys()] : [input.low, input.high])),
  );

  function outcomeAxis(swept) {
    if (classes) return { range: [0, 1], ticks: [0, 0.5, 1], format: (p) => percent(p, 0), label: data.outcome };
    const all = [...usual, ...heights(swept)];
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const room = Math.max(0.05 * (high - low), 1e-9 * Math.abs(high)) || 1;
    return { range: [low - room, high + room], label: data.outcome };
  }

  function places(input, value) {
    if (input.levels) return [...input.levels.keys()];
    const ends = [Math.min(input.stops[0], value), Math.max(input.stops.at(-1), value)];
    return input.logged ? spread(...ends.map(Math.log), 81).map(Math.exp) : spread(...ends, 81);
  }

  function outputsToDraw(swept) {
    if (!(classes?.length > 2)) return [classes ? 1 : 0];
    const peaks = classes.map((_, output) => Math.max(...swept.map(({ estimates }) => estimates[output])));
    return [...classes.keys()].sort((a, b) => peaks[b] - peaks[a]).slice(0, data.classesDrawn).sort((a, b) => a - b);
  }

  const lineStyle = (order) => ({ stroke: series(order), "stroke-dasharray": DASHES[order] });

  function draw(index, now) {
    const [input, value] = [inputs[index], values[index]];
    const swept = sweep(values, index, places(input, value));
    const outputs = outputsToDraw(swept);
    const sample = (order) => (input.levels ? (x, y) => marker(order, x, y, 3) : lineSample(lineStyle(order)));
    const name = (output) => (outputs.length > 1 ? classes[output] : say("prediction"));
    const swatch = (shade, opacity) => lineSample({ stroke: shade, "stroke-width": 8, opacity });
    const key = legend([
      ...(outputs.length > 1 || interval ? outputs.map((output, order) => [name(output), sample(order)]) : []),
      ...(interval ? [[say("interval"), swatch(series(0), 0.2)]] : []),
      ...(input.levels ? [] : [[say("beyond"), swatch(CAUTION, 0.15)]]),
    ]);
    const frame = (xAxis) => chart({ top: key.height, bottom: HEIGHT }, xAxis, outcomeAxis(swept));
    const { plot, parts, at } = (input.levels ? drawLevels : drawLines)(input, value, swept, outputs, frame);
    const current = outputs.map((output, order) =>
      marker(order, plot.x(at), plot.y(now.estimates[output]), 4.5, { stroke: PAPER, "stroke-width": 1.5 }),
    );
    const guide = plot.line(outcomeAxis(swept).range.map((height) => [at, height]), GUIDE);
    view(HEIGHT, [...key.parts, ...plot.axes(), ...parts, guide, ...current], say("live_alt", { name: input.label }));
  }

  function drawLines(input, value, swept, outputs, frame) {
    const range = [swept[0].at, swept.at(-1).at];
    const ticks = input.stops.length === 2 && range[1] - range[0] === 1 ? input.stops : undefined;
    const plot = frame({ range, ticks, logged: input.logged, label: input.label });
    const [bottom, top] = outcomeAxis(swept).range;
    const beyond = [[range[0], input.low], [input.high, range[1]]].map(([from, to]) =>
      plot.area([[from, bottom], [from, top], [to, top], [to, bottom]], CAUTION, 0.09),
    );
    const edge = (side) => swept.map(({ at, ends }) => [at, ends[side]]);
    const band = interval ? [plot.area([...edge(0), ...edge(1).reverse()], series(0), 0.16)] : [];
    const lines = outputs.map((output, order) =>
      plot.line(swept.map(({ at, estimates }) => [at, estimates[output]]), lineStyle(order)),
    );
    return { plot, parts: [...beyond, ...band, ...lines], at: value };
  }

  // When the levels' names do not all fit, the levels are ranked and the chosen one alone is named.
  function drawLevels(input, value, swept, outputs, frame) {
    const slot = 280 / swept.length;
    const allFit = input.levels.every((level) => textWidth(level) < slot);
    const ranked = allFit ? swept : swept.toSorted((a, b) => a.estimates[outputs[0]] - b.estimates[outputs[0]]);
    const at = ranked.findIndex((level) => level.at === value);
    const plot = frame({
      range: [-0.5, ranked.length - 0.5],
      ticks: allFit ? [...ranked.keys()] : [at],
      format: (place) => shorten(input.levels[ranked[place].at], 280),
      label: allFit ? input.label : say("ranked", { name: input.label }),
    });
    const bar = { stroke: series(0), "stroke-width": Math.min(0.7 * slot, 10), opacity: 0.2 };
    const parts = ranked.flatMap(({ estimates, ends }, place) => [
      plot.line(ends.map((end) => [place, end]), bar),
      ...outputs.map((output, order) => marker(order, plot.x(place), plot.y(estimates[output]), Math.min(slot / 3, 3))),
    ]);
    return { plot, parts, at };
  }

  reset();
  return [
    readout,
    html("div", { class: "explainer-fields", role: "group", "aria-label": say("inputs") }, ...fields.map((f) => f.row)),
    warning,
    html("div", { class: "explainer-buttons" }, button(say("reset"), reset)),
    ...(data.note ? [html("p", { class: "explainer-note" }, data.note)] : []),
  ];
});
