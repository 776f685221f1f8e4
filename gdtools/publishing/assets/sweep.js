// Plays and scrubs the recorded frames of an explorer, in the book and in the decks.
// A figure sends a "frame" event when it moves, and obeys a "show" event.
for (const figure of document.querySelectorAll(".sweep")) {
  const frames = [...figure.querySelectorAll("[data-frame]")];
  const [image, source, button, scrubber] = ["img", "source", "button", "input"].map((tag) =>
    figure.querySelector(tag),
  );
  let timer, preloaded;
  // The front page's recording autoplays, unless the reader has asked for less motion.
  let looping = figure.matches("main > *") && !matchMedia("(prefers-reduced-motion)").matches;

  const show = (position) => {
    scrubber.value = position;
    scrubber.setAttribute("aria-valuetext", frames[position].textContent);
    frames.forEach((caption, i) => (caption.hidden = i !== position));
    image.src = frames[position].dataset.frame;
    source.srcset = frames[position].dataset.narrow;
    figure.dispatchEvent(new CustomEvent("frame", { detail: position }));
  };
  const pause = () => {
    timer = clearInterval(timer);
    button.textContent = "Play";
  };
  const play = () => {
    let position = scrubber.value === scrubber.max ? 0 : scrubber.valueAsNumber;
    show(position);
    button.textContent = "Pause";
    timer = setInterval(() => {
      position = (position + 1) % (frames.length + 6); // A loop rests on its last frame.
      if (position < frames.length) show(position);
      if (scrubber.value === scrubber.max && !looping) pause();
    }, 300);
  };
  const onUserInput = (act) => (event) => {
    looping = false;
    act(event);
  };
  const stopAt = (position) => {
    pause();
    show(position);
  };

  button.addEventListener("click", onUserInput(() => (timer ? pause() : play())));
  scrubber.addEventListener("input", onUserInput(() => stopAt(scrubber.valueAsNumber)));
  figure.addEventListener("show", ({ detail }) => stopAt(detail));
  new IntersectionObserver((changes) => {
    if (!changes.at(-1).isIntersecting) return pause();
    const kind = matchMedia(source.media).matches ? "narrow" : "frame";
    preloaded ??= frames.map(({ dataset }) => Object.assign(new Image(), { src: dataset[kind] }));
    if (looping && !timer) play();
  }).observe(figure);
}
