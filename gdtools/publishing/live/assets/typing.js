// Key bindings for editing Python in a textarea: indentation, and Shift + Enter to check.
const INDENT = "    ";

// Unlike setting the value, this can be undone with Ctrl + Z.
function replaceText(box, start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}

function addPythonKeyBindings(box, submit) {
  let escaped = false; // Esc lets the next Tab leave the box.
  box.addEventListener("keydown", (event) => {
    const { selectionStart: start, selectionEnd: end, value } = box;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    const leaving = escaped;
    if (event.key !== "Shift") escaped = event.key === "Escape";
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      submit();
    } else if (event.key === "Enter") {
      const deeper = before.trimEnd().endsWith(":") ? INDENT : "";
      replaceText(box, start, end, `\n${before.match(/^ */)[0]}${deeper}`);
    } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      replaceText(box, start - INDENT.length, end, "");
    } else if (event.key !== "Tab" || leaving) {
      return;
    } else if (start === end && !event.shiftKey) {
      replaceText(box, start, end, INDENT);
    } else {
      const last = start < end ? end - 1 : end;
      const lineEnd = `${value}\n`.indexOf("\n", last);
      const old = value.slice(lineStart, lineEnd);
      const lines = event.shiftKey ? old.replace(/^ {1,4}/gm, "") : old.replace(/^/gm, INDENT);
      replaceText(box, lineStart, lineEnd, lines);
      if (start < end) box.setSelectionRange(lineStart, lineStart + lines.length);
    }
    event.preventDefault();
  });
}
