// Loads Python at the first check, and then runs each check. The build defines RUNTIME.
const address = (path) => new URL(path, import.meta.url).href;

function fail(what, error) {
  const reason = String(error.message ?? error).trim().split("\n").pop();
  postMessage({ failure: `${what} (${reason}). Press Check to try again.` });
}

// Wrap fetch, because Pyodide reports no download progress and hangs if a download fails.
const originalFetch = fetch;
const progress = `Fetching Python, which is ${Math.round(RUNTIME.bytes / 1e6)} MB…`;
let arrived = 0;
self.fetch = async (url) => {
  try {
    const response = await originalFetch(url);
    if (!response.ok) throw new Error(`error ${response.status} from the server`);
    const transform = (chunk, onwards) => {
      postMessage({ progress, share: (arrived += chunk.length) / RUNTIME.bytes });
      onwards.enqueue(chunk);
    };
    const counted = new Response(response.body.pipeThrough(new TransformStream({ transform })));
    return new Response(await counted.blob(), { headers: { "Content-Type": "application/wasm" } });
  } catch (error) {
    fail("Python could not be fetched", error);
    return new Promise(() => {}); // The page now ends this worker.
  }
};

async function start() {
  const bytes = async (path) => (await fetch(address(path))).arrayBuffer();
  const home = address(RUNTIME.home);
  const [pyodide, numpy, course] = await Promise.all([
    import(`${home}pyodide.mjs`).then(async ({ loadPyodide }) => loadPyodide({ indexURL: home })),
    bytes(RUNTIME.numpy),
    bytes(RUNTIME.course),
  ]);
  postMessage({ progress: "Starting Python…" });
  pyodide.unpackArchive(numpy, "wheel");
  pyodide.unpackArchive(course, "zip");
  return pyodide.pyimport("gdtools.publishing.live.in_browser").check;
}

let check;
onmessage = async ({ data }) => {
  try {
    check ??= await start();
    postMessage({ progress: "Checking…", began: true });
    postMessage({ reply: check(data, (printed) => postMessage({ printed })) });
  } catch (error) {
    fail(check ? "Your code crashed Python" : "Python could not be loaded", error);
  }
};
