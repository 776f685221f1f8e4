// Connects each exercise's editor to the saved answers and to Python. Output is never set as HTML.
const editors = [...document.querySelectorAll(".editor")];
const UNSAVED = "This browser cannot keep your answers. Download the notebook before you leave.";

function withCode(text, className = "") {
  const parts = text.split("`").map((part, i) => (i % 2 ? make("code", part) : part));
  const paragraph = make("p", "", { className });
  paragraph.append(...parts);
  return paragraph;
}

function renderReply({ printed, error, verdicts = [], notes = [] } = {}) {
  const output = [printed, error].filter(Boolean).map((text) => make("pre", text));
  output.forEach((pre) => (pre.className = "printed"));
  const judged = verdicts.map(({ status, heading, summary, evidence }) => {
    const verdict = make("div", "", { className: "verdict" });
    verdict.dataset.status = status;
    verdict.append(withCode(summary), ...(evidence ? [make("pre", evidence)] : []));
    verdict.firstChild.prepend(make("strong", heading), " ");
    return verdict;
  });
  return [...output, ...judged, ...notes.map((note) => withCode(note, "note"))];
}

for (const editor of editors) {
  const [box, paper, check, stop, reset, replies] = "textarea .on-paper .check .stop .reset .reply"
    .split(" ")
    .map((selector) => editor.querySelector(selector));
  const names = JSON.parse(editor.dataset.exercises);
  const key = answers.key(editor, names[0]);
  const unsaved = withCode(UNSAVED, "note");
  let checked;

  const fit = () => {
    box.rows = box.value.split("\n").length + 1;
    paper.textContent = box.value;
    replies.classList.toggle("stale", Boolean(checked) && checked.code !== box.value);
  };
  const load = () => {
    const entry = answers.read(key);
    box.value = entry.code ?? box.defaultValue;
    checked = entry.checked;
    replies.replaceChildren(...renderReply(checked?.reply));
    fit();
  };
  const save = () => {
    if (!answers.write(key, { code: box.value, checked })) editor.append(unsaved);
    fit();
  };
  const showProgress = (text, share) => {
    replies.ariaBusy = "true";
    replies.replaceChildren(make("progress", "", share ? { value: share } : {}), text);
  };
  const setBusy = (busy) => {
    editors.forEach((each) => (each.querySelector(".check").ariaDisabled = busy));
    stop.hidden = !busy;
  };
  const submit = async () => {
    if (python.stop) return;
    const code = box.value;
    const cells = LESSON.cells.slice(0, Number(editor.dataset.cell) + 1);
    for (const each of editors.filter(({ dataset }) => dataset.cell < cells.length)) {
      cells[each.dataset.cell] = each.querySelector("textarea").value;
    }
    setBusy(true);
    replies.classList.remove("stale");
    showProgress("Checking…");
    const reply = await python.check({ cells, names }, showProgress);
    setBusy(false);
    replies.ariaBusy = "false";
    replies.replaceChildren(...renderReply(reply));
    if (reply.verdicts) checked = { code, reply }; // A failed run keeps the earlier verdict.
    save();
    if (!reply.verdicts) replies.classList.remove("stale");
  };

  addPythonKeyBindings(box, submit);
  box.addEventListener("input", save);
  check.addEventListener("click", submit);
  stop.addEventListener("click", () => python.stop?.("Stopped. Your answer is as you left it."));
  reset.addEventListener("click", () => {
    if (!confirm("Replace your answer with the exercise as it began?")) return;
    checked = undefined;
    replies.replaceChildren();
    replaceText(box, 0, box.value.length, box.defaultValue);
  });
  addEventListener("storage", (change) => change.key === key && load());
  addEventListener("pageshow", (shown) => shown.persisted && load());
  load();
}
