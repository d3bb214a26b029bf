// The search page: one hit for each section, with definitions first.
{
  const SMALL_WORDS = new Set("a an and are as by do for how in is it of on or the to what why with".split(" "));
  const PACKAGE = /^\s*(ll|lectures_lib)\./;
  const input = document.querySelector("article input[name=q]");

  const stem = (word) => (word.length > 3 ? word.replace(/(?<![su])s$/, "") : word);
  const wordsOf = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "").match(/[\p{L}\p{N}_]+/gu)?.map(stem) ?? [];
  const phraseOf = (text) => wordsOf(text).join(" ");
  const textOf = (html) => html.replace(/<\/m[ino]>|&\w+;/g, " ").replace(/<[^>]*>/g, "");

  const passages = PASSAGES.map((passage, id) => ({ ...passage, id, text: textOf(passage.html) }));
  const index = new MiniSearch({ fields: ["title", "text"], tokenize: wordsOf });
  index.addAll(passages);

  function find(phrase) {
    const words = phrase.split(" ");
    const telling = words.filter((word) => !SMALL_WORDS.has(word));
    const query = (telling.length ? telling : words).join(" ");
    const options = { combineWith: "AND", boost: { title: 3 }, prefix: (word) => word.length > 2 };
    let found = index.search(query, options);
    if (!found.length) found = index.search(query, { ...options, fuzzy: 0.25 });

    // Kinds of definition, the best last. "ll.aic" asks for the function, not for the idea.
    const ranks = PACKAGE.test(input.value) ? ["library"] : ["bold", "library", "glossary", "term"];
    const holdsPhrase = (text) => ` ${phraseOf(text)} `.includes(` ${phrase} `);
    const hits = found.map(({ id, score, terms }) => {
      const passage = passages[id];
      const names = Object.keys(passage.defines).filter(holdsPhrase);
      const kinds = names.filter((name) => phraseOf(name) === phrase).map((name) => passage.defines[name]);
      const rank = Math.max(-1, ...kinds.map((kind) => ranks.indexOf(kind)));
      if (holdsPhrase(`${passage.title} ${passage.text}`)) score *= 4;
      if (names.length) score *= 2; // it defines a longer name, as "Wilks's theorem" is for "Wilks"
      if (passage.aside) score *= 0.3;
      return { passage, terms, rank, score, section: passage.url.replace(/\?at=\d+/, "") };
    });
    hits.sort((a, b) => b.rank - a.rank || b.score - a.score);
    const seen = new Set();
    return hits.filter(({ section }) => !seen.has(section) && seen.add(section));
  }

  /** Drops the start of a long excerpt, so that its first mark shows. */
  function startNearMark(excerpt) {
    let node = [...excerpt.childNodes].find((child) => child.matches?.("mark, :has(mark)"));
    let room = 100;
    while (node?.previousSibling && room > 0) room -= (node = node.previousSibling).textContent.length;
    if (room >= 0 || (!node.previousSibling && room > -30)) return;
    while (node.previousSibling) node.previousSibling.remove();
    if (node.nodeType === Node.TEXT_NODE) node.data = node.data.slice(-room).replace(/^\S*/, "");
    excerpt.prepend("…");
  }

  function item({ passage, terms }, phrase) {
    const li = document.createElement("li");
    li.innerHTML = `<a></a><p>${passage.html}</p>`;
    const [link, excerpt] = li.children;
    link.textContent = passage.place;
    const marked = [[phrase], terms].find((words) => markWords(li, words).length) ?? terms;
    const url = new URL(passage.url, location);
    for (const words of marked) url.searchParams.append("mark", words);
    link.href = url;
    const code = excerpt.querySelector(":scope > code:only-child");
    startNearMark(code?.textContent === excerpt.textContent ? code : excerpt);
    return li;
  }

  function search() {
    const phrase = phraseOf(input.value.replace(PACKAGE, ""));
    const hits = phrase ? find(phrase) : [];
    const shown = hits.slice(0, 40);
    document.getElementById("search-results").replaceChildren(...shown.map((hit) => item(hit, phrase)));
    const count = `${hits.length || "No"} ${hits.length === 1 ? "section matches" : "sections match"}`;
    const limit = hits.length > shown.length ? `; here are the best ${shown.length}` : "";
    document.getElementById("search-status").textContent = phrase && `${count}${limit}.`;
  }

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    search();
  });
  if (!input.value) input.focus();
  search();
}
