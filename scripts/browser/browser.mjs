// One headless tab of Chromium or Firefox, which a test uses as a reader would.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

// Unlike import, require() looks in NODE_PATH.
const puppeteer = createRequire(import.meta.url)("puppeteer-core");

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 720 };

// Neither may use the network by itself.
const BROWSERS = {
  chromium: {
    programs: "chromium chromium-browser",
    pipe: true,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
      // Chromium refuses to run as root with its sandbox on.
      ...process.getuid?.() === 0 ? ["--no-sandbox"] : []],
  },
  firefox: {
    programs: "firefox-esr firefox",
    browser: "firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
};

export class Browser {
  complaints = []; // whatever a report must never cause
  #program;

  static async start(name) {
    const { programs, ...options } = BROWSERS[name];
    const executablePath = process.env[name.toUpperCase()] ??
      execFileSync("sh", ["-c", `for name in ${programs}; do command -v $name && break; done`], { encoding: "utf8" }).trim();
    const program = await puppeteer.launch({ ...options, executablePath, defaultViewport: DESKTOP, timeout: 0 });
    return new Browser(program, await program.newPage());
  }

  constructor(program, page) {
    this.#program = program;
    this.page = page;
    page.setDefaultTimeout(120000);
    page.on("pageerror", (error) => this.complaints.push(String(error)));
    page.on("console", (message) => this.complaints.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("data:") || this.complaints.push(request.url()));
    page.on("dialog", (dialog) => {
      this.complaints.push(`a dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
  }

  // Runs a function in the page, and returns its result.
  ask(question, ...values) {
    return this.page.evaluate(question, ...values);
  }

  async until(condition, ...values) {
    for (let tries = 0; !await this.ask(condition, ...values); tries++) {
      if (tries === 400) throw new Error(`never true: ${condition}`);
      await sleep(50);
    }
  }

  resize(size) {
    return this.page.setViewport(size);
  }

  // Scrolls to the first element that has the text, or else to the one with the number. Returns the
  // point at `across` of its width.
  #pointIn(selector, which = 0, across = 0.5) {
    return this.ask(async (wanted, textOrNumber, part) => {
      const all = [...document.querySelectorAll(wanted)];
      const target = all[textOrNumber] ?? all.find((each) => each.textContent === textOrNumber);
      target.scrollIntoView({ block: "center", inline: "center" });
      // A touch is aimed by what was last painted.
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const box = target.getClientRects()[0];
      return [Math.round(box.x + box.width * part), Math.round(box.y + box.height / 2)];
    }, selector, which, across);
  }

  async hover(...target) {
    await this.page.mouse.move(...await this.#pointIn(...target));
  }

  async click(...target) {
    await this.page.mouse.click(...await this.#pointIn(...target));
  }

  async tap(...target) {
    await this.page.touchscreen.tap(...await this.#pointIn(...target));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  stop() {
    return this.#program.close();
  }
}
