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

const hasInterval = ({ interval, forecast, weights }) => Boolean(interval ?? forecast) && weights.length === 1;
const rowOf = (data, values) => [1, ...data.terms.flatMap((factors) => termColumns(factors, values))];

// A series has a forecast for each period and unit, which the other inputs move from where they started.
function predictAhead(data, values) {
  const { centres, reaches, multiplies, rooted, hasUnits } = data.forecast;
  const [period, unit] = [values[0], hasUnits ? values[1] : 0];
  const start = data.inputs.map((input, index) => (index <= hasUnits ? values[index] : input.typical));
  const shift = dot(data.weights[0], rowOf(data, values)) - dot(data.weights[0], rowOf(data, start));
  const bounded = (value) => Math.min(rooted ? Math.max(value, 0) : value, data.ceiling ?? Infinity);
  const centre = centres[unit][period];
  const estimate = bounded(multiplies ? centre * Math.exp(Math.min(shift, 50)) : centre + shift);
  const moved = (reach) => (rooted ? Math.max(Math.sqrt(estimate) + reach, 0) ** 2 : estimate + reach);
  return { estimates: [estimate], ends: [-1, 1].map((sign) => bounded(moved(sign * reaches[unit][period]))) };
}

// `estimates` has one number, or a probability for each class. `ends` is the interval of the last one, or empty.
function predict(data, values) {
  if (data.forecast) return predictAhead(data, values);
  const inverseLink = INVERSE_LINKS[data.link];
  const row = rowOf(data, values);
  const scores = data.weights.map((weights) => dot(weights, row));
  const [lowest, highest] = data.limits ?? [];
  const bounded = scores.map((score) => Math.min(Math.max(score, lowest ?? -Infinity), highest ?? Infinity));
  const reaches = hasInterval(data) ? intervalReach(data.interval, row, scores[0], inflationAt(data, values)) : [];
  return { estimates: inverseLink(bounded), ends: reaches.map((reach) => inverseLink([bounded[0] + reach]).at(-1)) };
}
