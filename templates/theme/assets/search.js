// The search box of a list of posts. It hides the posts that lack any word of the query.
(() => {
  const form = document.querySelector(".search");
  if (!form) return;
  const box = form.querySelector("input");
  const status = form.querySelector("[role=status]");
  const entries = [...document.querySelectorAll(".entry")];
  let isRequested = false;

  const plain = (text) => text.normalize("NFKC").toLowerCase();
  // "rent" finds "rents" and not "different". Japanese has no spaces, so it may match anywhere.
  const isLetter = (character) => /[a-z]/.test(character);
  const has = (words, word) =>
    words.split(word).slice(0, -1).some((before) => !isLetter(word[0]) || !isLetter(before.slice(-1)));

  // Most readers never search, so the words are loaded when one starts to.
  function loadWords() {
    if (isRequested) return;
    isRequested = true;
    document.head.append(Object.assign(document.createElement("script"), { src: form.dataset.words, onload: filter }));
  }

  function filter() {
    const query = plain(box.value).split(/\s+/).filter(Boolean);
    if (query.length) loadWords();
    for (const entry of entries) {
      const words = window.kaikiWords?.[entry.dataset.slug] ?? plain(entry.textContent);
      entry.hidden = !query.every((word) => has(words, word));
    }
    const found = entries.filter((entry) => !entry.hidden);
    for (const year of document.querySelectorAll(".year")) {
      year.hidden = !found.some((entry) => entry.dataset.year === year.dataset.year);
    }
    const sentence = status.dataset[["none", "one"][found.length] ?? "many"];
    status.textContent = query.length ? sentence.replace("#", found.length) : "";
  }

  box.addEventListener("focus", loadWords);
  // Half-typed Japanese matches nothing, so the list waits until the word is chosen.
  box.addEventListener("input", (event) => event.isComposing || filter());
  box.addEventListener("compositionend", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // After Back, a browser puts the query into the box with no event.
  addEventListener("pageshow", () => setTimeout(filter));
})();
