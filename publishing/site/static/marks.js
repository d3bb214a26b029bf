// Marks what a search matched: in its excerpts, and on the page that a hit opens.

/** Wraps each word or phrase in <mark>, with the rest of the word that it begins. */
function markWords(root, phrases) {
  const letter = "[\\p{L}\\p{N}_]";
  const patterns = phrases.map((phrase) => {
    const words = phrase.match(/[\p{L}\p{N}_]+/gu) ?? [];
    return words.join("s?[^\\p{L}\\p{N}]{1,3}") + (phrase.length > 2 ? `${letter}*` : "");
  });
  const pattern = new RegExp(`(?<!${letter})(${patterns.join("|")})(?!${letter})`, "iu");
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const marks = [];
  for (const text of texts) {
    const parts = text.data.split(pattern);
    if (parts.length === 1 || text.parentElement.closest("math, script, style, .explorable")) continue;
    const mark = (textContent) => Object.assign(document.createElement("mark"), { textContent });
    const nodes = parts.map((part, i) => (i % 2 ? mark(part) : part));
    marks.push(...nodes.filter((_, i) => i % 2));
    text.replaceWith(...nodes);
  }
  return marks;
}

{
  const query = new URLSearchParams(location.search);
  const passage = document.querySelector(`[data-passage="${parseInt(query.get("at"))}"]`);
  const phrases = query.getAll("mark").filter((phrase) => /[\p{L}\p{N}]/u.test(phrase));
  if (passage && phrases.length) {
    const marks = markWords(passage.closest("section:has(> :is(h1, h2, h3, h4)), article"), phrases);
    const match = marks.find((mark) => passage.contains(mark)) ?? passage;
    for (let fold = match; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    if (performance.getEntriesByType("navigation")[0].type === "navigate") {
      const show = () => match.scrollIntoView({ block: "center", behavior: "instant" });
      show();
      // By then the browser has made its own jump, to the top of the section.
      addEventListener("load", () => document.fonts.ready.then(() => requestAnimationFrame(show)));
    }
  }
}
