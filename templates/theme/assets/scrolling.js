// Tables and figures that scroll sideways: marks the edges that cut them, and blanks the numbers that would mislead.
(() => {
  const SCROLLERS = ".table-scroll, .figure.wide > .figure-image, .viewer-stage";
  const WIDEST_PINNED_SHARE = 0.6;

  function textBox(element) {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  }

  const crosses = (box, edge) => box.left < edge - 1 && box.right > edge;

  // With its first digits under the pinned names, 3.614 would read as 614.
  function cutText(scroller) {
    const pinned = scroller.querySelector(".pinned-names, .table-scroll:not(.unpinned) tr > :first-child");
    const edge = pinned ? pinned.getBoundingClientRect().right : scroller.getBoundingClientRect().left;
    const boxOf = (element) => element.getBoundingClientRect();
    const table = scroller.querySelector("table");
    if (!table) return [...scroller.querySelectorAll(".figure-image > svg text")].filter((text) => boxOf(text).left < edge);
    const column = [...table.rows[0].cells].findIndex((cell) => crosses(boxOf(cell), edge));
    return [...table.rows].map((row) => row.cells[column]).filter((cell) => cell && crosses(textBox(cell), edge));
  }

  function update(scroller) {
    const { scrollLeft, scrollWidth, clientWidth, classList } = scroller;
    const firstCell = scroller.querySelector("tr > :first-child");
    classList.toggle("unpinned", firstCell?.offsetWidth > WIDEST_PINNED_SHARE * clientWidth);
    classList.toggle("cut-left", scrollLeft > 1);
    classList.toggle("cut-right", scrollLeft + clientWidth < scrollWidth - 1);
    const cut = scrollLeft > 1 ? cutText(scroller) : [];
    scroller.querySelectorAll(".cut").forEach((element) => element.classList.remove("cut"));
    cut.forEach((element) => element.classList.add("cut"));
  }

  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => update(target)));
  document.querySelectorAll(SCROLLERS).forEach((scroller) => sizes.observe(scroller));
  addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && update(target), { capture: true });
})();
