// The weight steepens the sigmoid and the bias slides it.
Explainers.define("sigmoid", ({ data, say, view }) => {
  const { chart, fixed, html, legend, lineSample, series, sigmoid, slider, spread, status, GUIDE, MUTED } = Explainers;
  const HEIGHT = 200;
  const LIVE = { stroke: series(0), "stroke-width": 2.5 };
  const PLAIN = { stroke: MUTED, "stroke-width": 1.2, "stroke-dasharray": "5 3" };

  const weight = slider(say("weight"), { min: -4, max: 4, step: 0.1, value: 1 }, update);
  const bias = slider(say("bias"), { min: -6, max: 6, step: 0.1, value: 0 }, update);
  const readout = status();

  function update() {
    const [w, b] = [weight.input.valueAsNumber, bias.input.valueAsNumber];
    weight.show(fixed(w, 1));
    bias.show(fixed(b, 1));
    const values = { boundary: fixed(-b / w, 2), probability: fixed(sigmoid(w + b), 4) };
    readout.textContent = say(w > 0 ? "rising" : w < 0 ? "falling" : "flat", values);
    draw(w, b);
  }

  function draw(w, b) {
    const formula = `σ(${fixed(w, 1)}x ${b < 0 ? "−" : "+"} ${fixed(Math.abs(b), 1)})`;
    const key = legend([[say("plain"), lineSample(PLAIN)], [formula, lineSample(LIVE)]]);
    const plot = chart(
      { top: key.height, bottom: HEIGHT },
      { range: [-data.reach, data.reach], ticks: spread(-data.reach, data.reach, 5), label: say("input") },
      { range: [0, 1], ticks: [0, 0.5, 1], label: say("probability") },
    );
    const inputs = spread(-data.reach, data.reach, 161);
    const curve = inputs.map((x) => [x, sigmoid(w * x + b)]);
    const boundary = -b / w;
    view(HEIGHT, [
      ...key.parts,
      ...plot.axes(),
      plot.area([[-data.reach, 0], ...curve, [data.reach, 0]], series(0), 0.08),
      plot.line(inputs.map((x) => [x, sigmoid(x)]), PLAIN),
      plot.line(curve, LIVE),
      ...(Math.abs(boundary) <= data.reach
        ? [plot.line([[boundary, 0], [boundary, 0.5]], GUIDE), plot.dot([boundary, 0.5])]
        : []),
    ]);
  }

  update();
  return [html("div", { class: "explainer-fields" }, weight.row, bias.row), readout];
});
