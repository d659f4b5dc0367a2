// Move the prediction, or change the label, and watch the loss.
Explainers.define("cross-entropy", ({ data, say, view, id }) => {
  const { chart, fixed, html, legend, lineSample, series, sigmoid, slider, spread, status, text } = Explainers;
  const { GUIDE, HALO } = Explainers;
  const HEIGHT = 210;
  const loss = (p, label) => -Math.log(label ? p : 1 - p);

  const prediction = slider(say("probability"), { min: 0.01, max: 0.99, step: 0.01, value: 0.8 }, update);
  const choices = [0, 1].map((value) => html("input", { type: "radio", name: `${id}-label`, value }));
  choices[1].checked = true;
  const labels = html(
    "div",
    { class: "explainer-field", role: "radiogroup", "aria-label": say("label") },
    html("span", { "aria-hidden": true }, say("label")),
    html("div", { class: "explainer-choices" }, ...choices.map((input) => html("label", {}, input, input.value))),
  );
  labels.addEventListener("input", update);
  const readout = status();

  function update() {
    const [p, label] = [prediction.input.valueAsNumber, Number(choices[1].checked)];
    const chance = label ? p : 1 - p;
    prediction.show(fixed(p, 2));
    const values = { chance: fixed(chance, 2), loss: fixed(loss(p, label), 4) };
    readout.textContent = say(p === 0.5 ? "undecided" : chance > 0.5 ? "right" : "wrong", values);
    draw(p, label);
  }

  function draw(p, label) {
    const style = (y) => ({
      stroke: series(y),
      "stroke-width": y === label ? 2.5 : 1.2,
      "stroke-dasharray": y ? "none" : "5 3",
      opacity: y === label ? 1 : 0.6,
    });
    const key = legend([[say("if_one"), lineSample(style(1))], [say("if_zero"), lineSample(style(0))]]);
    const plot = chart(
      { top: key.height, bottom: HEIGHT },
      { range: [0, 1], ticks: spread(0, 1, 5), label: say("probability") },
      { range: [0, data.highest], label: say("loss") },
    );
    const chances = spread(-data.highest, data.highest, 101).map(sigmoid);
    const height = loss(p, label);
    const side = p < 0.05 ? 1 : p > 0.95 ? -1 : label ? 1 : -1;
    const at = [plot.x(p) + 6 * side, plot.y(height) - 7];
    view(HEIGHT, [
      ...key.parts,
      ...plot.axes(),
      ...[0, 1].map((y) => plot.line(chances.map((chance) => [chance, loss(chance, y)]), style(y))),
      plot.line([[0, height], [p, height], [p, 0]], GUIDE),
      plot.dot([p, height], series(label)),
      text(...at, fixed(height, 2), side > 0 ? "start" : "end", { ...HALO, "font-weight": 700 }),
    ]);
  }

  update();
  return [html("div", { class: "explainer-fields" }, prediction.row, labels), readout];
});
