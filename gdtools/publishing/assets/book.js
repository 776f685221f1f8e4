const make = (tag, textContent = "", more = {}) =>
  Object.assign(document.createElement(tag), { textContent }, more);

const wide = matchMedia("(min-width: 1000px)");
const fold = () => (document.querySelector(".contents").open = wide.matches);
wide.addEventListener("change", fold);
fold();

// On a phone, a tap shows a figure at full size, to be scrolled sideways.
for (const image of document.querySelectorAll("picture img")) {
  image.addEventListener("click", () => image.classList.toggle("enlarged"));
}

// Typesetting changes the layout, so scroll to the URL's target again afterwards.
typeset.then(() => {
  const target = document.querySelector(":target");
  target?.closest("details")?.toggleAttribute("open", true);
  target?.scrollIntoView();
});
