// The reader's answers, kept in this browser. Each exercise has an entry of its own, so that
// two tabs cannot undo each other: {code, checked: {code, reply}}.
const answers = {
  // Books on one host share a store, so the key holds the book's path.
  book: new URL(document.documentElement.dataset.root, location).pathname,
  key(tag, name) {
    return `gdcourse ${this.book} ${tag.closest("[data-lesson]").dataset.lesson} ${name}`;
  },
  // For each exercise's cell in the lesson that a tag belongs to: its index, then its names.
  cells: (tag) => JSON.parse(tag.closest("[data-lesson]").dataset.cells),
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? {};
    } catch {
      return {}; // The reader is told when something cannot be written.
    }
  },
  write(key, entry) {
    try {
      localStorage.setItem(key, JSON.stringify(entry));
      return true;
    } catch {
      return false;
    }
  },
  // The last check's reply, unless the answer has been edited since.
  reply: ({ code, checked }) => (checked?.code === code ? checked?.reply : undefined),
};

function countPassed() {
  for (const tag of document.querySelectorAll(".passed")) {
    const cells = answers.cells(tag).map(([, ...names]) => names);
    const replies = cells.map((names) => answers.reply(answers.read(answers.key(tag, names[0]))));
    const verdicts = replies.flatMap((reply) => reply?.verdicts ?? []);
    const passed = verdicts.filter(({ status }) => status === "passed").length;
    const all = cells.flat().length;
    tag.textContent = all ? `${passed === all ? "✓ " : ""}${passed} of ${all} passed` : "";
    tag.classList.toggle("some", passed > 0);
  }
}
addEventListener("pageshow", countPassed);
addEventListener("storage", countPassed);

// A downloaded lesson has the reader's answers in it. An editor's text is preferred to
// localStorage, which may be full.
beforeSaving.push((bytes, link) => {
  if (!link.pathname.endsWith(".ipynb")) return bytes;
  const notebook = JSON.parse(new TextDecoder().decode(bytes));
  for (const [index, name] of answers.cells(link)) {
    const typed = document.querySelector(`.editor[data-cell="${index}"] textarea`)?.value;
    const code = typed ?? answers.read(answers.key(link, name)).code;
    if (code !== undefined) notebook.cells[index + 1].source = code; // after the set-up cell
  }
  return `${JSON.stringify(notebook, null, 1)}\n`;
});
