() => {
  // A text's box is taller than its letters, so only the middle of it counts.
  function corners(text) {
    const { x, y, width, height } = text.getBBox();
    const [top, bottom] = [y + 0.25 * height, y + 0.78 * height];
    const points = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
    return points.map((point) => new DOMPoint(...point).matrixTransform(text.getScreenCTM()));
  }

  const oneSideClear = (box, other) =>
    box.some((from, index) => {
      const to = box[(index + 1) % 4];
      return other.every(({ x, y }) => (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x) <= 0);
    });

  // What is folded away has no layout to measure.
  for (const details of document.querySelectorAll("details")) details.open = true;

  return [...document.querySelectorAll(".figure-image > svg")].flatMap((svg) => {
    const [name, frame] = [svg.closest("figure").id, svg.getBoundingClientRect()];
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim());
    const boxes = texts.map(corners);
    const isOutside = ({ x, y }) => x < frame.left - 1 || x > frame.right + 1 || y < frame.top - 1 || y > frame.bottom + 1;
    return boxes.flatMap((box, index) => {
      const label = `${name}: "${texts[index].textContent}"`;
      const under = boxes.findIndex((other, at) => at < index && !oneSideClear(box, other) && !oneSideClear(other, box));
      if (box.some(isOutside)) return `${label} is cut off`;
      return under < 0 ? [] : `${label} lies on "${texts[under].textContent}"`;
    });
  });
}
