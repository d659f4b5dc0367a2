// Replays the descent that Python ran. A position counts its kept steps, and is fractional between two of them.
Explainers.define("gradient-descent", ({ data, say, view }) => {
  const { button, chart, fixed, html, legend, lineSample, marker, series, slider, status } = Explainers;
  const { GUIDE, INK } = Explainers;
  const { steps, losses, plane } = data;
  const LAST = steps.length - 1;
  const PLANE_BOTTOM = 205;
  const SHADED_LOGITS = [0, 1, 2, 4];
  const BOUNDARY = { stroke: INK, "stroke-width": 1.8 };
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  let position = LAST;
  let animation = null;
  const step = slider(say("step"), { min: 0, max: LAST, value: LAST }, () => jump(step.input.valueAsNumber));
  const toggle = button(say("play"), () => (animation ? jump(Math.floor(position)) : play()));
  const next = button(say("next"), () => jump((Math.floor(position) + 1) % steps.length));
  const readout = status();

  function jump(target) {
    cancelAnimationFrame(animation);
    animation = null;
    toggle.textContent = say("play");
    readout.setAttribute("aria-live", "polite");
    show(target);
  }

  function play() {
    toggle.textContent = say("pause");
    // A screen reader hears where it stops, not every step on the way.
    readout.setAttribute("aria-live", "off");
    show(position < LAST ? position : 0);
    let before;
    animation = requestAnimationFrame(function advance(now) {
      // The first steps move furthest, so they get the most time.
      const milliseconds = Math.max(70, 1500 / (Math.floor(position) + 1));
      const target = position + Math.min(now - (before ?? now), 100) / milliseconds;
      before = now;
      if (target >= LAST) return jump(LAST);
      show(target);
      animation = requestAnimationFrame(advance);
    });
  }

  function show(target) {
    position = target;
    const index = Math.floor(position);
    step.input.value = index;
    step.show(fixed(steps[index], 0));
    readout.textContent = say("status", { step: fixed(steps[index], 0), loss: fixed(losses[index], 4) });

    const part = reducedMotion.matches ? 0 : position - index;
    const between = (read) => read(index) + part * (read(Math.min(index + 1, LAST)) - read(index));
    const [top, bottom] = plane ? [PLANE_BOTTOM, PLANE_BOTTOM + 100] : [0, 170];
    view(bottom, [
      ...(plane ? drawPlane([0, 1, 2].map((term) => between((i) => plane.weights[i][term]))) : []),
      ...drawLoss({ top, bottom }, index, [between((i) => Math.log1p(steps[i])), between((i) => losses[i])]),
    ]);
  }

  function drawLoss(box, index, now) {
    const ticks = [0, 1, 10, 100, 1000, 10000].filter((tick) => tick <= steps[LAST]).map(Math.log1p);
    const plot = chart(
      box,
      { range: [0, Math.log1p(steps[LAST] || 1)], ticks, format: (at) => fixed(Math.expm1(at), 0), label: say("step") },
      { range: [0, Math.max(...losses)], most: plane ? 3 : 6, label: say("loss") },
    );
    const curve = steps.map((count, i) => [Math.log1p(count), losses[i]]);
    return [
      ...plot.axes(),
      plot.line(curve, GUIDE),
      plot.line([...curve.slice(0, index + 1), now], { stroke: series(2) }),
      plot.dot(now, series(2)),
    ];
  }

  function drawPlane(weights) {
    const samples = plane.classes.map((name, index) => [name, (x, y) => marker(index, x + 4, y, 3)]);
    const key = legend([...samples, [say("boundary"), lineSample(BOUNDARY)]]);
    const [xAxis, yAxis] = plane.limits.map((range, axis) => ({ range, label: plane.axes[axis] }));
    const plot = chart({ top: key.height, bottom: PLANE_BOTTOM }, xAxis, yAxis);
    const most = Math.max(4, ...plane.cells.flat().map((cell) => cell[2]));
    const radius = (count) => Math.sqrt(4 + (14 * (count - 1)) / (most - 1));
    const shading = [0, 1].flatMap((index) =>
      SHADED_LOGITS.map((level) => plot.area(beyond(weights, index ? 1 : -1, level), series(index), 0.06)),
    );
    const rows = plane.cells.flatMap((cells, index) =>
      cells.map(([x, y, count]) => marker(index, plot.x(x), plot.y(y), radius(count), { opacity: 0.85 })),
    );
    const boundary = (line, style) => plot.line(beyond(line, 1, 0).slice(0, 2), style);
    return [
      ...key.parts,
      ...plot.axes(),
      plot.clipped(...shading, ...rows, boundary(plane.weights[0], GUIDE), boundary(weights, BOUNDARY)),
    ];
  }

  // A rectangle that covers the part of the plot where sign × logit ≥ level. Its first edge is that contour.
  function beyond([bias, ...slopes], sign, level) {
    const sides = plane.limits.map(([low, high]) => high - low);
    const middle = plane.limits.map(([low, high]) => (low + high) / 2);
    const normal = slopes.map((slope, axis) => sign * slope * sides[axis]);
    const size = Math.hypot(...normal) || Number.EPSILON;
    const distance = (level - sign * (bias + slopes[0] * middle[0] + slopes[1] * middle[1])) / size;
    const [near, u, v] = [Math.max(-1, Math.min(1, distance)), normal[0] / size, normal[1] / size];
    return [[near, -1], [near, 1], [2, 1], [2, -1]].map(([across, along]) => [
      middle[0] + (across * u - along * v) * sides[0],
      middle[1] + (across * v + along * u) * sides[1],
    ]);
  }

  show(LAST);
  toggle.classList.add("explainer-primary");
  return [
    html("div", { class: "explainer-buttons" }, toggle, next, button(say("restart"), () => jump(0))),
    step.row,
    readout,
    ...(plane ? [html("p", { class: "explainer-note" }, say("shading"))] : []),
  ];
});
