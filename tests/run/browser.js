/* Drives a page in headless Chromium, as a user would: browser.js PAGE.html ACTION...
 *
 *   press KEY   type TEXT   click SELECTOR   dark   screenshot FILE.png
 *   print SELECTOR          the text of each match, a line each
 *
 * It fails if the page throws, opens a dialog, or asks for anything but itself. */
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { pathToFileURL } = require("node:url");

const profile = fs.mkdtempSync("browser-");
const browser = spawn(
  "chromium",
  [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
  { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
);
const [file, ...words] = process.argv.slice(2);
const page = pathToFileURL(file).href;
const waiting = new Map();
let sessionId,
  lastId = 0,
  unread = "";

function complain(message) {
  console.error(message);
  process.exitCode = 1;
}

function hear({ id, method, params, result, error }) {
  if (error) complain(error.message);
  if (method === "Runtime.exceptionThrown") complain(params.exceptionDetails.exception.description);
  if (method === "Network.requestWillBeSent" && params.request.url !== page)
    complain(`it fetches ${params.request.url}`);
  if (method === "Page.javascriptDialogOpening") {
    complain("it opens a dialog");
    send("Page.handleJavaScriptDialog", { accept: false });
  }
  waiting.get(id ?? method)?.(result);
}

browser.stdio[4].on("data", (bytes) => {
  const messages = (unread + bytes.toString("latin1")).split("\0");
  unread = messages.pop();
  messages.map((message) => JSON.parse(message)).forEach(hear);
});
browser.on("close", () => {
  fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  if (!waiting.has("finished")) complain("the browser ended early");
});

function send(method, params = {}) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, sessionId, method, params })}\0`);
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

async function onMatches(selector, code) {
  const expression = `[...document.querySelectorAll(${JSON.stringify(selector)})].map(${code})`;
  return (await send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
}

const emulate = (scheme) =>
  send("Emulation.setEmulatedMedia", {
    features: [
      { name: "prefers-color-scheme", value: scheme },
      { name: "prefers-reduced-motion", value: "reduce" },
    ],
  });

const actions = {
  press: (key) => send("Input.dispatchKeyEvent", { type: "keyDown", key, modifiers: /^[A-Z]$/.test(key) ? 8 : 0 }),
  type: (text) => send("Input.insertText", { text }),
  dark: () => emulate("dark"),
  print: async (selector) => console.log((await onMatches(selector, (match) => match.textContent)).join("\n")),
  async click(selector) {
    const [place] = await onMatches(selector, (match) => match.getBoundingClientRect().toJSON());
    for (const type of ["mousePressed", "mouseReleased"])
      await send("Input.dispatchMouseEvent", {
        type,
        x: place.x + place.width / 2,
        y: place.y + place.height / 2,
        button: "left",
        clickCount: 1,
      });
  },
  screenshot: async (path) => fs.writeFileSync(path, (await send("Page.captureScreenshot")).data, "base64"),
};

async function main() {
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  await Promise.all(["Page", "Runtime", "Network"].map((domain) => send(`${domain}.enable`)));
  await send("Emulation.setDeviceMetricsOverride", { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false });
  await emulate("light");
  await Promise.all([
    new Promise((resolve) => waiting.set("Page.loadEventFired", resolve)),
    send("Page.navigate", { url: page }),
  ]);
  while (words.length) {
    const action = actions[words.shift()];
    await action(...words.splice(0, action.length));
  }
}

main()
  .catch(complain)
  .finally(() => {
    waiting.set("finished", null);
    sessionId = undefined;
    send("Browser.close");
  });
