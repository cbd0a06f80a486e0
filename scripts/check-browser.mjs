// Uses the HTML report in Chromium, by mouse and keyboard, as `make check-browser` does.
//
// usage: node check-browser.mjs VMSTATS       CHROMIUM may name the browser
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser } from "./browser.mjs";

const testdata = fileURLToPath(new URL("../testdata/", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "vmstats-"));
const browser = await Browser.start(join(scratch, "profile"));
let pages = 0;

async function open(command, ...inputs) {
  const file = join(scratch, `${++pages}.html`);
  execFileSync(process.argv[2], [command, ...inputs.map((name) => testdata + name), "-o", file]);
  await browser.open(pathToFileURL(file).href);
  return statSync(file).size;
}

const count = (selector) => browser.ask((s) => document.querySelectorAll(s).length, selector);

// The texts that can be seen, so none of a hidden row or a shut table.
const visible = (selector) => browser.ask(
  (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.innerText),
  selector);

const tableOf = async (id) => "#" + await browser.ask(
  (wanted) => [...document.querySelectorAll("summary code")]
    .find((code) => code.textContent === wanted).closest("details").id, id);

afterEach(() => assert.deepEqual(browser.complaints.splice(0), []));
after(async () => {
  await browser.stop();
  rmSync(scratch, { recursive: true, maxRetries: 10 });
});

test("a column sorts by number, both ways, by mouse and by keyboard", async () => {
  await open("summarize", "examples/dump.txt");
  const table = await tableOf("cpython.families");
  const hits = async () => (await visible(`${table} td:nth-child(6)`))
    .map((text) => Number(text.replaceAll(",", "")));
  const unsorted = await hits();
  const falling = [...unsorted].sort((a, b) => b - a);
  assert.notDeepEqual(unsorted, falling);
  await browser.click(`${table} th:nth-child(6) button`);
  assert.deepEqual(await hits(), falling);
  await browser.press("\r");
  assert.deepEqual(await hits(), falling.reverse());
});

test("the filter narrows every table, and clearing it restores the page", async () => {
  await open("summarize", "examples/dump.txt");
  const before = await visible("td:first-child");
  await browser.press("/", ..."for_iter_list");
  await browser.until(() => document.querySelector("output").textContent);
  const keys = await visible("td:first-child");
  assert.ok(keys.includes("FOR_ITER_LIST") && keys.some((key) => key.includes(" FOR_ITER_LIST")));
  assert.deepEqual(keys.filter((key) => !key.includes("FOR_ITER_LIST")), []);
  await browser.ask(() => document.execCommand("selectAll") && document.execCommand("delete"));
  await browser.until(() => !document.querySelector("output").textContent);
  assert.deepEqual(await visible("td:first-child"), before);
});

test("a finding leads to its row, even one that the filter hid", async () => {
  await open("compare", "examples/base", "examples/head");
  await browser.press("/", ..."no such row");
  await browser.until(() => document.querySelector("output").textContent);
  await browser.click(".Findings li:nth-child(2) a");
  await browser.until(() => {
    const top = document.querySelector("tr:target")?.getBoundingClientRect().top;
    return top > 0 && top < innerHeight;
  });
  const [key] = await visible("tr:target td:first-child");
  assert.ok((await visible(".Findings li:nth-child(2) code")).includes(key));
});

test("the theme follows the system, and the button overrides it", async () => {
  const colour = () => browser.ask(() => getComputedStyle(document.body).backgroundColor);
  const prefer = (value) => browser.send("Emulation.setEmulatedMedia",
    { features: [{ name: "prefers-color-scheme", value }] });
  await open("summarize", "examples/dart-base.log");
  await prefer("light");
  const light = await colour();
  await prefer("dark");
  assert.notEqual(await colour(), light);
  await browser.click(".tools button");
  assert.equal(await colour(), light);
});

test("awkward names are shown as they are, and do nothing", async () => {
  await open("summarize", "awkward-names.log");
  const keys = await visible("td:first-child");
  for (const name of ["</script><img src=x onerror=alert(1)>", "a|b", "@name", "##[error]boom"]) {
    assert.ok(keys.includes(`${name} (app.raku)`), name);
  }
  assert.equal(await count("img, a:not([href^='#'])"), 0);
  assert.equal(await count("script"), 1);
});

const pairs = [
  ["examples/base", "examples/head"],
  ["cpython/3.13-mixed/input", "cpython/3.14-tier2/input"],
  ["examples/ruby-base.log", "examples/ruby-head.log"],
  ["examples/yjit-base.log", "examples/yjit-head.log"],
  ["ruby/zjit_base_40/input", "ruby/zjit_head_40/input"],
  ["examples/spesh-base.log.zst", "examples/spesh-head.log.zst"],
  ["examples/dart-base.log", "examples/dart-head.log"],
];

for (const [base, head] of pairs) {
  test(`the pages of ${head} are small, link to their own rows, and fit a phone`, async () => {
    await browser.resize(380, 700);
    for (const command of [["summarize", head], ["compare", base, head]]) {
      assert.ok(await open(...command) < 3e6);
      assert.ok(await count(".Findings a") > 0);
      assert.deepEqual(await browser.ask(() => [...document.links].map((link) => link.hash)
        .filter((hash) => !document.querySelector(hash))), []);
      assert.ok(await browser.ask(() => document.documentElement.scrollWidth) <= 380);
    }
    await browser.resize(1280, 900);
  });
}

test("without scripts, findings and tables are still there", async () => {
  await browser.send("Emulation.setScriptExecutionDisabled", { value: true });
  await open("compare", "examples/base", "examples/head");
  assert.equal(await count(".tools"), 0);
  assert.ok((await visible(".Findings li")).length > 0);
  assert.ok((await visible("td:first-child")).includes("instructions"));
});
