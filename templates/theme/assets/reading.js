// Follows the reader through a post: in the contents, across the language switch, along links and onto paper.
(() => {
  const post = document.querySelector(".post");
  const contents = document.querySelector(".contents");
  const targetOf = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)));
  const isUnfolded = (element) => !element.closest("details:not([open])");
  const topOf = (element) => element.getBoundingClientRect().top;

  // The contents

  const links = new Map([...(contents?.querySelectorAll("a") ?? [])].map((link) => [targetOf(link.hash), link]));
  const headings = [...links.keys()].filter(Boolean);

  function markSection() {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const reached = headings.filter((heading) => atEnd || (isUnfolded(heading) && topOf(heading) < innerHeight / 4));
    const current = links.get(reached.at(-1));
    for (const link of links.values()) link.removeAttribute("aria-current");
    if (!current) return;
    current.setAttribute("aria-current", "location");
    contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
  }

  if (contents?.togglePopover) {
    contents.addEventListener("toggle", markSection);
    contents.addEventListener("click", ({ target }) => target.matches("a") && contents.togglePopover(false));
  } else if (contents) {
    addEventListener("click", ({ target }) => {
      contents.classList.toggle("open", target.matches(".contents-button") && !contents.matches(".open"));
    });
  }

  // The language switch

  const shared = new Set(post.dataset.places.split(" "));
  const places = [...post.querySelectorAll(":is(h2, h3, h4, figure)[id]")].filter(({ id }) => shared.has(id));
  // Shift+Tab scrolls the page up on its way to the switch, and that is not where the reader was.
  let isTabbingBack = false;

  // The first place that starts in the upper half of the window, or else the last one above it.
  function placeInView() {
    const reached = places.filter((place) => isUnfolded(place) && topOf(place) < innerHeight / 2);
    return reached.find((place) => topOf(place) >= 0) ?? reached.at(-1);
  }

  function aimSwitch() {
    if (isTabbingBack) return;
    const place = scrollY > 0 && placeInView();
    for (const link of document.querySelectorAll(".language")) {
      const page = link.getAttribute("href").split("#")[0];
      link.setAttribute("href", place ? `${page}#${encodeURIComponent(place.id)}` : page);
    }
  }

  addEventListener("keydown", ({ key, shiftKey }) => {
    if (key !== "Shift" && key !== "Enter") isTabbingBack = key === "Tab" && shiftKey;
  });
  for (const name of ["wheel", "pointerdown", "hashchange"]) {
    addEventListener(name, () => (isTabbingBack = false), { passive: true });
  }
  for (const name of ["scroll", "load"]) {
    addEventListener(name, markSection);
    addEventListener(name, aimSwitch);
  }

  // Folded sections open for a link that leads into them, and for printing.

  function unfoldTarget() {
    const target = targetOf(location.hash);
    if (!target || isUnfolded(target)) return;
    while (!isUnfolded(target)) target.closest("details:not([open])").open = true;
    target.scrollIntoView();
  }

  addEventListener("load", unfoldTarget);
  addEventListener("hashchange", unfoldTarget);
  addEventListener("beforeprint", () => {
    const folded = post.querySelectorAll("details:not([open])");
    for (const details of folded) details.open = true;
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
  });

  // Escape puts away a term's definition, until the reader comes back to the term.
  for (const term of post.querySelectorAll(".term")) {
    addEventListener("keydown", ({ key }) => key === "Escape" && term.classList.add("closed"));
    for (const name of ["pointerenter", "focusin"]) term.addEventListener(name, () => term.classList.remove("closed"));
  }
})();
