// The chart of the prediction along one input.

const HEIGHT = 205;
// A few whole numbers, such as hours, are drawn with nothing between them.
const MOST_STEPS = 31;
const DASHES = ["none", "6 3", "2 2", "8 3 2 3", "12 3", "6 2 2 2 2 2"];
const lineStyle = (order) => ({ stroke: series(order), "stroke-dasharray": DASHES[order] });
const heights = (swept) => swept.flatMap(({ estimates, ends }) => [...estimates, ...ends]);

// The prediction as the reader would get it by setting one input to each of `places`.
function sweep(data, chosen, index, places) {
  const changedTo = (at) => chosen.map((value, other) => (other === index ? at : value));
  return places.map((at) => ({ at, ...predict(data, changedTo(at)) }));
}

function placesToDraw(input, value) {
  if (input.levels) return [...input.levels.keys()];
  const [low, high] = [Math.min(input.stops[0], value), Math.max(input.stops.at(-1), value)];
  if (input.kind === "date") return daysToDraw(low, high, value);
  if (!input.positive && input.stops.every(Number.isInteger) && high - low <= MOST_STEPS) {
    return [...new Set([...input.stops, value])].sort((a, b) => a - b);
  }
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

function inputAxis({ kind, levels, stops, positive }, [from, to]) {
  if (kind === "date") return dateAxis([from, to]);
  if (kind === "period") return { ticks: spread(from, to, 3).map(Math.round), format: (place) => levels[place] };
  return { ticks: stops.length <= 6 && from === stops[0] && to === stops.at(-1) ? stops : undefined, logged: positive };
}

function outcomeAxis({ classes, outcome: label, possible = [] }, shown) {
  if (classes) return { range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0), label };
  const [low, high] = [Math.min(...shown), Math.max(...shown)];
  const room = Math.max(0.05 * (high - low), 1e-9 * Math.abs(high)) || 1;
  const [floor, ceiling] = low < high ? possible : [];
  return { range: [Math.min(clip(low - room, floor), low), Math.max(clip(high + room, null, ceiling), high)], label };
}

// Of two classes, one says it all. Of many, those that reach the highest probabilities are drawn.
function outputsToDraw({ classes, classesDrawn }, swept) {
  if (!(classes?.length > 2)) return [classes ? 1 : 0];
  const peaks = classes.map((_, output) => Math.max(...swept.map(({ estimates }) => estimates[output])));
  const likeliest = [...classes.keys()].sort((a, b) => peaks[b] - peaks[a]);
  return likeliest.slice(0, classesDrawn).sort((a, b) => a - b);
}

function drawLegend(data, say, input, value, outputs) {
  const isLevel = input.kind === "level";
  const sample = (order) => (isLevel ? (x, y) => marker(order, x, y, 3) : lineSample(lineStyle(order)));
  const swatch = (stroke, opacity) => lineSample({ stroke, opacity, "stroke-width": 8 });
  const entries = [];
  if (outputs.length > 1) entries.push(...outputs.map((output, order) => [data.classes[output], sample(order)]));
  if (hasInterval(data)) entries.push([say("prediction"), sample(0)], [intervalName(data, say), swatch(series(0), 0.2)]);
  if (isOutside(input, value)) entries.push([say(rangeKey(data, "beyond")), swatch(CAUTION, 0.15)]);
  return legend(entries);
}

function drawLines({ input, value, swept, outputs, box, yAxis }) {
  const [from, to] = [swept[0].at, swept.at(-1).at];
  const range = from < to ? [from, to] : [from - 1, to + 1];
  const plot = chart(box, { range, label: input.label, ...inputAxis(input, range) }, yAxis);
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
  const unset = data.inputs.map(() => null);
  return data.inputs.flatMap((input, index) => {
    const places = input.levels ? [...input.levels.keys()] : [input.low, input.high];
    return input.folded ? [] : heights(sweep(data, unset, index, places));
  });
}

function drawChart(data, say, chosen, index, usual) {
  const [input, value] = [data.inputs[index], valuesOf(data, chosen)[index]];
  const swept = sweep(data, chosen, index, placesToDraw(input, value));
  const outputs = outputsToDraw(data, swept);
  const key = drawLegend(data, say, input, value, outputs);
  const { estimates } = predict(data, chosen);
  const yAxis = outcomeAxis(data, [...usual, ...heights(swept), ...estimates]);
  const scene = { input, value, swept, outputs, yAxis, box: { top: key.height, bottom: HEIGHT } };
  const { plot, parts, at } = input.kind === "level" ? drawLevels(scene, say) : drawLines(scene);
  const current = outputs.map((output, order) =>
    marker(order, plot.x(at), plot.y(estimates[output]), 4.5, { stroke: PAPER, "stroke-width": 1.5 }),
  );
  const guide = plot.line(yAxis.range.map((height) => [at, height]), GUIDE);
  return [...key.parts, ...plot.axes(), ...parts, guide, ...current];
}
