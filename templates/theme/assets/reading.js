// Follows the reader through a post: in the contents, across the language switch and onto paper.
(() => {
  const post = document.querySelector(".post");
  const contents = document.querySelector(".contents");
  const links = new Map(
    [...(contents?.querySelectorAll("a") ?? [])].map((link) => [
      document.getElementById(decodeURIComponent(link.hash.slice(1))),
      link,
    ]),
  );
  const headings = [...links.keys()].filter(Boolean);
  const shared = new Set(post.dataset.places.split(" "));
  const places = [...post.querySelectorAll(":is(h2, h3, h4, figure)[id]")].filter(({ id }) => shared.has(id));

  function lastReached(elements) {
    const line = innerHeight / 4;
    return elements.findLast((element) => !element.closest("details:not([open])") && element.getBoundingClientRect().top < line);
  }

  function follow() {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const current = links.get(atEnd ? headings.at(-1) : lastReached(headings));
    for (const link of links.values()) link.ariaCurrent = link === current ? "location" : null;
    if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 2;

    const place = lastReached(places);
    for (const link of document.querySelectorAll(".language")) {
      link.setAttribute("href", link.getAttribute("href").split("#")[0] + (place ? `#${encodeURIComponent(place.id)}` : ""));
    }
  }

  addEventListener("scroll", follow, { passive: true });
  addEventListener("load", follow);
  contents?.addEventListener("toggle", follow);
  contents?.addEventListener("click", ({ target }) => target.matches("a") && contents.togglePopover(false));

  addEventListener("beforeprint", () => {
    const folded = post.querySelectorAll("details:not([open])");
    for (const details of folded) details.open = true;
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
  });
})();
