// One threshold drives the confusion matrix, the scores and the point on the ROC curve.
Explainers.define("threshold", ({ data, say, view }) => {
  const { chart, fixed, html, percent, series, shorten, slider, status, text, GUIDE, HALO, INK, MUTED } = Explainers;
  const HEIGHT = 175;
  const BARS = 20;
  // For each actual class, how many rows reach each threshold from 0 to 1.
  const reaching = [data.falsePositives, data.truePositives];
  const LAST = data.truePositives.length - 1;
  const UNIT = { range: [0, 1], ticks: [0, 0.5, 1] };

  const threshold = slider(say("threshold"), { min: 0, max: 1, step: 1 / LAST, value: 0.5 }, update);
  const readout = status();
  const cells = [0, 1].map((actual) => [0, 1].map((guess) => html("td", { "data-correct": actual === guess })));
  const headings = (key, scope) => data.classes.map((name) => html("th", { scope }, say(key, { name })));
  const matrix = html(
    "table",
    { class: "explainer-matrix", "aria-label": say("matrix") },
    html("thead", {}, html("tr", {}, html("td"), ...headings("predicted", "col"))),
    html("tbody", {}, ...headings("actual", "row").map((heading, row) => html("tr", {}, heading, ...cells[row]))),
  );
  const scores = html("dl", { class: "explainer-scores" });

  function update() {
    const cut = threshold.input.valueAsNumber;
    const counts = reaching.map((rows) => [rows[0] - rows[Math.round(cut * LAST)], rows[Math.round(cut * LAST)]]);
    const [[passed, alarms], [missed, caught]] = counts;
    threshold.show(fixed(cut, 2));
    for (const actual of [0, 1]) {
      cells[actual].forEach((cell, guess) => {
        cell.textContent = fixed(counts[actual][guess], 0);
        cell.style.setProperty("--share", counts[actual][guess] / reaching[actual][0]);
      });
    }
    scores.replaceChildren(
      score("precision", caught, caught + alarms),
      score("recall", caught, caught + missed),
      score("accuracy", caught + passed, caught + passed + missed + alarms),
    );
    const values = { threshold: fixed(cut, 2), missed: fixed(missed, 0), alarms: fixed(alarms, 0) };
    readout.textContent = say("status", { name: data.classes[1], ...values });
    view(HEIGHT, [...drawSpread(cut), ...drawCurve([alarms / reaching[0][0], caught / reaching[1][0]])]);
  }

  function score(key, part, whole) {
    const share = html("small", {}, say("share", { part: fixed(part, 0), whole: fixed(whole, 0) }));
    return html("div", {}, html("dt", {}, say(key)), html("dd", {}, html("b", {}, percent(part / whole)), " ", share));
  }

  // Each class's histogram of predicted probabilities, the positive one above the other.
  function drawSpread(cut) {
    const plot = chart(
      { right: 165, bottom: HEIGHT },
      { ...UNIT, label: say("probability") },
      { range: [-1.3, 1.3], ticks: [], label: say("spread") },
    );
    const bars = reaching.flatMap((rows, actual) => {
      const from = (bar) => (bar < BARS ? rows[(bar * LAST) / BARS] : 0);
      const sizes = Array.from({ length: BARS }, (_, bar) => from(bar) - from(bar + 1));
      return sizes.flatMap((size, bar) => {
        const [left, right] = [(bar + 0.06) / BARS, (bar + 0.94) / BARS];
        const height = ((actual ? 1 : -1) * size) / Math.max(...sizes);
        const split = Math.max(left, Math.min(right, cut));
        return [[left, split], [split, right]].map(([start, end], guess) =>
          plot.area([[start, 0], [start, height], [end, height], [end, 0]], series(actual), guess === actual ? 0.3 : 1),
        );
      });
    });
    const names = data.classes.map((name, actual) => {
      const label = shorten(say("actual", { name }), 180);
      const y = actual ? plot.box.top + 8 : plot.box.bottom - 4;
      return text(plot.box.left, y, label, "start", { ...HALO, fill: series(actual), "font-size": 9 });
    });
    return [
      ...plot.axes(),
      ...bars,
      plot.line([[0, 0], [1, 0]], { stroke: MUTED, "stroke-width": 0.6 }),
      plot.line([[cut, -1.05], [cut, 1.05]], { stroke: INK, "stroke-width": 1.5 }),
      ...names,
    ];
  }

  function drawCurve(point) {
    const [xAxis, yAxis] = ["false_rate", "true_rate"].map((key) => ({ ...UNIT, label: say(key) }));
    const plot = chart({ left: 170, bottom: HEIGHT }, xAxis, yAxis);
    return [
      ...plot.axes(),
      plot.area([...data.curve, [1, 0]], series(2), 0.1),
      plot.line([[0, 0], [1, 1]], GUIDE),
      plot.line(data.curve, { stroke: series(2) }),
      text(plot.box.right - 4, plot.box.bottom - 6, say("area", { auc: fixed(data.auc, 3) }), "end"),
      plot.dot(point),
    ];
  }

  update();
  return [
    threshold.row,
    html("div", { class: "explainer-results" }, matrix, scores),
    readout,
    html("p", { class: "explainer-note" }, say("shading")),
  ];
});
