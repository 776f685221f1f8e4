// Python runs in a worker, so the page never freezes. Stopping it ends the worker, and the
// next check starts another.
const TIMEOUT_SECONDS = 30;
const LESSON = JSON.parse(document.getElementById("lesson").textContent);

const python = {
  // Resolves to the reply, or to {notes} if there is none.
  check(request, showProgress) {
    if (location.protocol === "file:") {
      const advice = "In the book's folder, run `python -m http.server`, and open the address shown.";
      return Promise.resolve({ notes: [`Check needs the book to be on a web server. ${advice}`] });
    }
    return new Promise((resolve) => {
      let timer;
      let printed = "";
      const finish = (reply) => {
        clearTimeout(timer);
        this.stop = null;
        resolve({ ...reply, printed });
      };
      this.stop = (why) => {
        this.worker.onmessage = null;
        this.worker.terminate();
        this.worker = null;
        finish({ notes: [why] });
      };
      this.worker ??= new Worker(LESSON.worker, { type: "module" });
      this.worker.onerror = () => this.stop?.("Python could not start. Press Check to try again.");
      this.worker.onmessage = ({ data }) => {
        if (data.progress) showProgress(data.progress, data.share);
        if (data.printed) printed += data.printed;
        if (data.reply) finish(JSON.parse(data.reply));
        if (data.failure) this.stop(data.failure);
        if (data.began) {
          const why = `Stopped after ${TIMEOUT_SECONDS} seconds. Look for a loop that never ends.`;
          timer = setTimeout(() => this.stop(why), 1000 * TIMEOUT_SECONDS);
        }
      };
      this.worker.postMessage(JSON.stringify({ ...LESSON, ...request }));
    });
  },
};
