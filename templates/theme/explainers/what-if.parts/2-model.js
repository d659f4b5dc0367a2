// The model. It repeats the arithmetic of `kaiki predict`, and touches no element of the page.

const dot = (weights, row) => weights.reduce((sum, weight, index) => sum + weight * row[index], 0);
const clip = (value, low, high) => Math.min(Math.max(value, low ?? -Infinity), high ?? Infinity);

// The two neighbours in `at` to interpolate between, and how far the value is from the first to the second.
function locate(at, value) {
  const above = at.findIndex((place) => place > value);
  const second = above < 0 ? at.length - 1 : Math.min(Math.max(above, 1), at.length - 1);
  const first = Math.max(second - 1, 0);
  return { first, second, share: first === second ? 0 : (value - at[first]) / (at[second] - at[first]) };
}

const mix = (from, to, share) => from + share * (to - from);

// As in the model's own Spline: a constant, the place, the number, the distance past the last knot, and the cubes.
function splineColumns({ origin, limits, compression, boundary: [first, last], starts, fromPieces }, value) {
  const number = clip(value - origin, ...limits);
  const place = compression ? Math.asinh((number - compression[0]) / compression[1]) : number;
  const inside = Math.min(place, last);
  const cubes = starts.map((start) => Math.max(inside - start, 0) ** 3);
  const pieces = [1, place - first, number - (compression?.[0] ?? first), place - inside, ...cubes];
  return fromPieces.map((weights) => dot(weights, pieces));
}

function factorColumns({ columns, at, part, spline, logged, level_count: levelCount }, given) {
  const value = logged ? Math.log(given) : given;
  if (spline) return splineColumns(spline, value);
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

// The length of a row times a triangular matrix, each line of which is a unit and then multiples of it.
function lengthOf(row, triangle = []) {
  const sums = triangle.map(() => 0);
  triangle.forEach((line, index) => {
    if (!row[index]) return;
    for (let place = 1; place < line.length; place++) sums[place - 1] += row[index] * line[0] * line[place];
  });
  return Math.hypot(...sums);
}

// How far the interval reaches from the score, down and up. `doubt` is the part that is not a case's own scatter.
function intervalReach({ at, below, above }, score, inflation, doubt) {
  const { first, second, share } = locate(at, score);
  const scatter = (side) => inflation * mix(side[first], side[second], clip(share, 0, 1));
  return [-Math.hypot(scatter(below), doubt), Math.hypot(scatter(above), doubt)];
}

// What is not known of a case could be otherwise than typical.
const unsetReach = ({ unset }, chosen) =>
  unset ? Math.hypot(unset.fixed, ...unset.inputs.filter((_, index) => chosen[index] === null)) : 0;

// Cases scatter more widely after the end of a time series than within it.
function inflationAt({ inputs, interval: { future } }, values) {
  return future?.inputs.some((index) => values[index] > inputs[index].high) ? future.inflation : 1;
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
  cloglog: ([score]) => [Math.exp(-Math.exp(score)), -Math.expm1(-Math.exp(score))],
};

const FAR_BELOW = 12;
const hasInterval = ({ interval, forecast, weights }) => Boolean(interval ?? forecast) && weights.length === 1;
const rowOf = (data, values) => [1, ...data.terms.flatMap((factors) => termColumns(factors, values))];

// An input that is not set follows the first of its set that is, and is otherwise typical.
function valuesOf({ inputs }, chosen) {
  const onScale = (input, value) => (input.positive ? Math.log(value) : value);
  return inputs.map((input, index) => {
    const link = input.follows?.find((each) => chosen[each.input] !== null);
    if (chosen[index] !== null || !link) return chosen[index] ?? input.typical;
    const [leader, value] = [inputs[link.input], chosen[link.input]];
    if (link.levels) return link.levels[value];
    const moved = onScale(input, input.typical) + link.slope * (onScale(leader, value) - onScale(leader, leader.typical));
    const rounded = Number((input.positive ? Math.exp(moved) : moved).toFixed(link.decimals));
    return clip(rounded, input.low ?? 0, input.high ?? 1);
  });
}

// A series has a forecast for each period and unit, which the other inputs move from where they started.
function predictAhead(data, values) {
  const { centres, reaches, multiplies, rooted, hasUnits } = data.forecast;
  const [period, unit] = [values[0], hasUnits ? values[1] : 0];
  const start = data.inputs.map((input, index) => (index <= hasUnits ? values[index] : input.typical));
  const shift = dot(data.weights[0], rowOf(data, values)) - dot(data.weights[0], rowOf(data, start));
  const bounded = (value) => Math.min(rooted ? Math.max(value, 0) : value, data.ceiling ?? Infinity);
  const centre = centres[unit][period];
  const unbounded = multiplies ? centre * Math.exp(Math.min(shift, 50)) : centre + shift;
  const estimate = bounded(unbounded);
  const moved = (reach) => (rooted ? Math.max(Math.sqrt(estimate) + reach, 0) ** 2 : estimate + reach);
  const ends = [-1, 1].map((sign) => bounded(moved(sign * reaches[unit][period])));
  return { estimates: [estimate], ends, capped: Math.sign(unbounded - estimate) };
}

// `estimates` has one number, or a probability for each class. `ends` is the interval of the last one, or empty.
// `capped` is 1 or -1 where a limit holds the estimate back. `isLone` says that its interval leaves something out.
function predict(data, chosen) {
  const LONE = 0.01;
  const values = valuesOf(data, chosen);
  if (data.forecast) return predictAhead(data, values);
  const { interval, limits = [], possible = [] } = data;
  const outcomes = (scores) => INVERSE_LINKS[data.link](scores).map((outcome) => clip(outcome, ...possible));
  const row = rowOf(data, values);
  const scores = data.weights.map((weights) => dot(weights, row));
  const bounded = scores.map((score) => clip(score, ...limits));
  const estimates = outcomes(bounded);
  const capped = Math.sign(INVERSE_LINKS[data.link](scores).at(-1) - estimates.at(-1));
  if (!hasInterval(data)) return { estimates, ends: [], capped };
  // The matrices count every column but the constant from the typical case.
  data.typicalRow ??= rowOf(data, data.inputs.map((input) => input.typical));
  const change = row.map((column, index) => (index ? column - data.typicalRow[index] : 1));
  const doubt = Math.hypot(interval.critical * lengthOf(change, interval.root), unsetReach(interval, chosen));
  const reaches = intervalReach(interval, scores[0], inflationAt(data, values), doubt);
  // A log link cannot give 0, so an interval that reaches it goes very far down instead.
  const end = (reach) => (data.link === "log" && reach <= -FAR_BELOW ? 0 : outcomes([bounded[0] + reach]).at(-1));
  return { estimates, ends: reaches.map(end), capped, isLone: lengthOf(change, interval.lone) > LONE };
}
