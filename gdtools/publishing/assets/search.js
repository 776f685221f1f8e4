// Lunr finds and ranks the passages. A definition comes first, and code and hints last.
const WEIGHTS = { entry: 3, heading: 1, prose: 1, aside: 0.3 };
const query = new URLSearchParams(location.search).get("q") ?? "";

// A word is a run of Latin letters or digits. A Greek letter, a symbol or a Chinese character
// is a word by itself, since nothing separates those.
const WORD = /[\p{Script=Latin}\d]+|[^\s\p{P}]|@/gu;
const stem = (word) => {
  const british = word.toLowerCase().replace(/([iy])z(?=[eai])/, "$1s").replace(/our(?=s?$)/, "or");
  return lunr.stemmer(new lunr.Token(british)).toString();
};
const stems = (text) => (text.match(WORD) ?? []).map(stem);

const index = lunr(function () {
  this.pipeline.reset();
  this.searchPipeline.reset();
  this.field("term", { boost: 5 });
  this.field("text");
  this.field("section", { boost: 0.3 });
  PASSAGES.forEach(({ term, text, section, kind }, id) => {
    const fields = { term: stems(term), text: stems(text), section: stems(section) };
    this.add({ id, ...fields }, { boost: WEIGHTS[kind] });
  });
});

// In "what is an epoch", only one word matters.
const typed = query.toLowerCase().match(WORD) ?? [];
const keywords = typed.filter((word) => lunr.stopWordFilter(new lunr.Token(word)));
const words = (keywords.length ? keywords : typed).map(stem);

// Every word must be there: whole, or else as the start of a word, or else with a letter wrong.
let hits = [];
for (const leeway of [{}, { wildcard: lunr.Query.wildcard.TRAILING }, { editDistance: 1 }]) {
  if (hits.length || !words.length) break;
  hits = index.query((lunrQuery) =>
    words.forEach((word) => {
      const allowed = word.length > 3 ? leeway : {};
      lunrQuery.term(word, { presence: lunr.Query.presence.REQUIRED, ...allowed });
    }),
  );
}
const defines = ({ ref }) =>
  PASSAGES[ref].term.split(/[,;]/).some((term) => `${stems(term)}` === `${words}`);
hits.sort((a, b) => defines(b) - defines(a));

function excerpt(text, matched) {
  const marks = [...text.matchAll(WORD)].filter(([word]) => stem(word) in matched);
  const start = Math.max(0, (marks[0]?.index ?? 0) - 80);
  const end = start + 240;
  const shown = make("p", start ? "…" : "");
  let at = start;
  for (const { 0: word, index } of marks.filter((mark) => mark.index < end)) {
    shown.append(text.slice(at, index), make("mark", word));
    at = index + word.length;
  }
  shown.append(text.slice(at, end), end < text.length ? "…" : "");
  return shown;
}

const listed = new Set(); // A section is listed once, for its best passage.
for (const { ref, matchData } of hits) {
  const { page, section, kind, term, text, href } = PASSAGES[ref];
  const title = [...new Set([page, kind === "entry" ? term : section])].join(" › ");
  if (listed.has(title)) continue;
  listed.add(title);
  const shown = kind === "heading" ? (PASSAGES[+ref + 1]?.text ?? "") : text;
  const item = make("li");
  item.append(make("a", title, { href }), excerpt(shown, matchData.metadata));
  document.getElementById("results").append(item);
}
document.querySelector("[name=q]").value = query;
document.getElementById("count").textContent = query.trim()
  ? `Sections that mention “${query}”: ${listed.size}`
  : "Type a word in the search box.";
