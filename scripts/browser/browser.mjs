// One headless Chromium tab, driven through the DevTools protocol on a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
  "--no-first-run", "--disable-background-networking", "--disable-component-update",
  "--disable-sync"];

// Whatever a report must never cause.
const COMPLAINTS = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
  "Page.javascriptDialogOpening", "Network.requestWillBeSent"];

const NAMED_KEYS = { Enter: { text: "\r" }, Tab: { windowsVirtualKeyCode: 9 }, Home: {}, End: {}, ArrowLeft: {}, ArrowRight: {} };

export class Browser {
  complaints = [];
  #child;
  #tab;
  #url;
  #calls = [];

  static async start(profile) {
    const browser = new Browser(profile);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    const tab = await browser.send("Target.attachToTarget", { targetId, flatten: true });
    browser.#tab = tab.sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    await browser.resize(1280, 800);
    return browser;
  }

  constructor(profile) {
    // Chromium refuses to run as root with its sandbox on.
    const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    this.#child = spawn(process.env.CHROMIUM ?? "chromium",
      [...FLAGS, ...sandbox, `--user-data-dir=${profile}`],
      { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    let unread = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({ id, error, result, method, params }) {
    if (error) this.#calls[id].reject(new Error(error.message));
    else if (result) this.#calls[id].resolve(result);
    else if (COMPLAINTS.includes(method) && params.request?.url !== this.#url?.split("#")[0]) {
      this.complaints.push(`${method}: ${JSON.stringify(params).slice(0, 300)}`);
    }
    if (method === "Page.javascriptDialogOpening") this.send("Page.handleJavaScriptDialog", { accept: true });
  }

  send(method, params = {}) {
    return new Promise((resolve, reject) => {
      const id = this.#calls.push({ resolve, reject }) - 1;
      this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#tab })}\0`);
    });
  }

  // Runs a function in the page, and returns its result.
  async ask(question, ...values) {
    const expression = `(${question})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  async until(condition, ...values) {
    for (let tries = 0; !await this.ask(condition, ...values); tries++) {
      if (tries === 1200) throw new Error(`never true: ${condition}`);
      await sleep(50);
    }
  }

  async open(url) {
    this.#url = url;
    await this.send("Page.navigate", { url });
    await this.until((wanted) => location.href === wanted && document.readyState === "complete", url);
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  // Moves the mouse to the middle of the element, or to `across` of its width.
  async hover(selector, number = 0, across = 0.5) {
    const place = await this.ask((wanted, at, part) => {
      const target = document.querySelectorAll(wanted)[at];
      target.scrollIntoView({ block: "center", inline: "center" });
      const box = target.getClientRects()[0];
      return { x: box.x + box.width * part, y: box.y + box.height / 2 };
    }, selector, number, across);
    await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...place });
    return place;
  }

  async click(selector, number = 0) {
    const place = await this.hover(selector, number);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 });
    }
  }

  // Each key is a character, or the name of one of NAMED_KEYS.
  async press(...keys) {
    for (const key of keys) {
      const details = NAMED_KEYS[key] ?? { text: key };
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, ...details });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  async stop() {
    this.#child.kill();
    await once(this.#child, "exit");
  }
}
