// Expand collapsed sections for printing, except for an exercise's hints and solution.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(":is(article, .cell) details:not([open], .help *)");
  const unfold = (open) => folded.forEach((part) => (part.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
