// A rate or a share in the target's own units, for the denominator that the reader has given.

// The middle 95% of a density with one peak, found on a grid that is fine there and coarse in the tails.
function middleOf(logDensity, peak, width) {
  const STEPS = 4000;
  const grid = Array.from({ length: STEPS + 1 }, (_, step) => peak + width * Math.sinh(20 * (step / STEPS - 0.5)));
  const totals = [0];
  for (let step = 1; step <= STEPS; step++) {
    const height = Math.exp(logDensity(mix(grid[step - 1], grid[step], 0.5)) - logDensity(peak));
    totals.push(totals[step - 1] + height * (grid[step] - grid[step - 1]));
  }
  return [0.025, 0.975].map((chance) => {
    const { first, second, share } = locate(totals, chance * totals[STEPS]);
    return mix(grid[first], grid[second], share);
  });
}

// The gamma distribution with this mean and variance, on the scale of its logarithm.
function gammaRange(mean, variance) {
  const shape = mean ** 2 / variance;
  const ends = middleOf((log) => shape * (log - Math.expm1(log)), 0, 1 / Math.sqrt(shape));
  return ends.map((log) => mean * Math.exp(log));
}

// The beta distribution, on the scale of its log odds.
function betaRange(mean, variance) {
  const total = Math.max((mean * (1 - mean)) / variance - 1, 1e-3);
  const softplus = (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
  const [peak, width] = [Math.log(mean / (1 - mean)), 1 / Math.sqrt(total * mean * (1 - mean))];
  return middleOf((z) => total * (mean * z - softplus(z)), peak, width).map((z) => 1 / (1 + Math.exp(-z)));
}

function inTargetUnits({ denominator, classes: isShare }, values, { estimates, ends }) {
  const Z_95 = 1.959963984540054;
  const { input, base, per, isWhole, spread: [sampling, between] } = denominator;
  const [size, mean] = [values[input], clip(estimates.at(-1) / base, 1e-12, isShare ? 1 - 1e-12 : null)];
  const [unit, error] = [isShare ? mean * (1 - mean) : mean, (ends[1] - ends[0]) / base / (2 * Z_95)];
  const variance = (sampling * unit) / size + between * unit ** 2 + error ** 2;
  const [low, high] = (isShare ? betaRange : gammaRange)(mean, variance).map((end) => end * (per ?? size));
  const estimate = mean * (per ?? size);
  return { estimates: [estimate], ends: isWhole ? [Math.floor(low), Math.max(Math.round(high), estimate)] : [low, high] };
}
