const slides = document.querySelector(".slides");

// A deck prints as it is, so reveal.js's own way of printing is not wanted.
if (location.search.includes("print-pdf")) history.replaceState(null, "", location.pathname);

// Choose the largest code font at which no line wraps and the slide does not overflow.
function fit(slide) {
  const answers = [...slide.querySelectorAll(".cell details:not([open])")];
  const code = [...slide.querySelectorAll(".cell pre")];
  const crowded = () =>
    slide.scrollHeight > 720 || code.some((pre) => pre.scrollWidth > pre.clientWidth);
  slide.classList.add("measured");
  answers.forEach((answer) => (answer.open = true));
  for (const size of slide.querySelector(".cell figure") ? [21] : [27, 24, 21, 20]) {
    slide.style.setProperty("--code", `${size}px`);
    if (!crowded()) break;
  }
  answers.forEach((answer) => (answer.open = false));
  slide.classList.toggle("overflowing", slide.scrollHeight > 720);
  slide.classList.remove("measured");
}

typeset.then(async () => {
  // The speaker's window gets the notes without this page's style sheets.
  const inNotes = (selector) => document.querySelectorAll(`.notes ${selector}`);
  inNotes("mjx-assistive-mml").forEach((twin) => twin.remove());
  inNotes(".display").forEach((formula) => (formula.style = "display: block; margin: 0.6em"));
  inNotes("img").forEach((image) => (image.style = "max-width: 100%"));
  inNotes("details").forEach((answer) => (answer.open = true));
  inNotes(".player, .notes .stills").forEach((part) => (part.style = "display: none"));

  await Promise.all([...document.fonts].map((font) => font.load()));
  slides.querySelectorAll("section").forEach(fit);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    controls: false,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
});

// After the mouse has used a control, the keys go back to turning the slides.
slides.addEventListener("click", (event) => event.detail && document.activeElement.blur());
slides.addEventListener("keydown", (event) => {
  if (["PageUp", "PageDown", "Escape"].includes(event.key)) {
    event.target.blur(); // a presenter's clicker turns the slide, even from the scrubber
  } else if (event.key === " " && event.target.matches("button, summary")) {
    event.stopPropagation();
  }
});

// The speaker's window holds a copy of this deck. What is played or unfolded there is passed on
// to the projector, which opened that window.
const movable = [...slides.querySelectorAll(".cell :is(.sweep, details)")];
const projector = location.search.includes("receiver") && parent.opener;
movable.forEach((part, index) => {
  const pass = (state) => projector && projector.postMessage({ moved: index, state }, "*");
  part.addEventListener("frame", ({ detail }) => pass(detail));
  part.addEventListener("toggle", () => pass(part.open));
});
addEventListener("message", ({ data, source }) => {
  const part = source?.parent.opener === window && movable[data?.moved];
  if (part && part.matches("details")) part.open = data.state;
  else if (part) part.dispatchEvent(new CustomEvent("show", { detail: data.state }));
});
