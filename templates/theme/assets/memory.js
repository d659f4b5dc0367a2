// Keeps a post's open folds, and what an explainer asks it to, across Back and a change of language, for one tab.
(() => {
  const versions = [location, ...document.querySelectorAll("a.language")];
  const post = versions.map(({ pathname }) => pathname.replace(/index\.html$/, "")).sort()[0];

  // Storage throws where the reader has blocked it, and in a notebook's frame.
  function recall(name) {
    try {
      return JSON.parse(sessionStorage.getItem(`kaiki ${post} ${name}`));
    } catch {
      return null;
    }
  }

  function remember(name, value) {
    try {
      sessionStorage.setItem(`kaiki ${post} ${name}`, JSON.stringify(value));
    } catch {}
  }

  // A fold goes by the last place before it that both languages have, and by its turn after that place.
  function foldsByName() {
    const article = document.querySelector(".post");
    const shared = new Set(article.dataset.places.split(" "));
    const folds = new Map();
    let [place, turn] = ["", 0];
    for (const element of article.querySelectorAll(".post-body :is([id], details)")) {
      if (shared.has(element.id)) [place, turn] = [element.id, 0];
      if (element.matches("details")) folds.set(`${place} ${turn++}`, element);
    }
    return folds;
  }

  window.kaikiMemory = { recall, remember };
  // By then the explainers have added their own folds.
  addEventListener("DOMContentLoaded", () => {
    for (const [name, fold] of foldsByName()) {
      fold.open = recall(`fold ${name}`) ?? fold.open;
      fold.addEventListener("toggle", () => remember(`fold ${name}`, fold.open));
    }
  });
})();
