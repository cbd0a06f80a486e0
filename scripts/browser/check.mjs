// Uses the HTML report in Chromium, by mouse and keyboard, as `make check-browser` does.
//
// usage: node check-browser.mjs VMSTATS       CHROMIUM may name the browser
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser } from "./browser.mjs";
import { faultsOfLayout, faultsOfLinks, faultsOfSorting } from "./page-faults.mjs";

const testdata = fileURLToPath(new URL("../../testdata/", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "vmstats-"));
const browser = await Browser.start(join(scratch, "profile"));
let pages = 0;

const examples = join(testdata, "examples");

// Opens the page of a command that is run in that folder, and returns its JSON report.
async function openIn(cwd, words, hash = "") {
  const file = join(scratch, `${++pages}`);
  const { status, stderr } = spawnSync(resolve(process.argv[2]), [...words, "-o", `${file}.html`, "-o", `${file}.json`], { cwd });
  assert.ok(status === 0 || status === 1, String(stderr));
  await browser.open(pathToFileURL(`${file}.html`).href + hash);
  const { counters, ...report } = JSON.parse(readFileSync(`${file}.json`));
  return report;
}

const open = (...words) => openIn(examples, words);

const count = (selector) => browser.ask((s) => document.querySelectorAll(s).length, selector);

// The texts that can be seen, so none of a hidden row or a shut table.
const visible = (selector) => browser.ask(
  (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.innerText),
  selector);

const byId = (id) => `[id="${id}"]`;
const focused = () => browser.ask(() => document.activeElement.id || document.activeElement.textContent);

async function filterBy(text) {
  await browser.press("/");
  await browser.send("Input.insertText", { text });
  await browser.until(() => document.querySelector("output").textContent);
}

afterEach(() => assert.deepEqual(browser.complaints.splice(0), []));
after(async () => {
  await browser.stop();
  rmSync(scratch, { recursive: true, maxRetries: 10 });
});

// ---- What holds for every page ----

// A suite in which one part changed.
for (const [from, to] of [["base", "old/small"], ["head", "new/small"], ["dump.txt", "old/same/dump"], ["dump.txt", "new/same/dump"]]) {
  cpSync(join(examples, from), join(scratch, to), { recursive: true });
}
const BRANCH = "feature/specialize-attribute-loads-on-split-dictionaries";

// The cases of testdata/compare cover every VM. Each gives its comparison, and a summary.
const commands = [
  ...readdirSync(join(testdata, "compare")).filter((name) => !/^report-|-control/.test(name)).flatMap((name) => {
    const folder = join(testdata, "compare", name);
    const words = readFileSync(join(folder, "args"), "utf8").trim().split(/\s+/);
    const options = words.filter((word) => word === "--repeats" || word === "--parts");
    return [[folder, words], [folder, ["summarize", ...options, words.findLast((word) => !word.startsWith("-"))]]];
  }),
  [testdata, ["compare", "old=cpython/3.13-mixed/input", "new=cpython/3.14-tier2/input"]],
  [testdata, ["summarize", "cpython/3.14-tier2/input"]],
  [examples, ["compare", "a=base", "b=head", "c=base"]],
  [examples, ["compare", "base", "head", "--fail-if", "cpython.pairs/*/count > +1"]],
  [examples, ["compare", "base", "head", "--about", "LOAD_ATTR"]],
  [scratch, ["compare", "--parts", "old", "new"]],
  [scratch, ["summarize", "--parts", "new"]],
];

// With labels of our own, a run's heading is its label.
function labelled(words) {
  let runs = 0;
  const isRun = (word, at) => words[0] === "compare" && at > 0 && !/^-|=/.test(word) && !/^--(?!repeats|parts)/.test(words[at - 1]);
  return words.map((word, at) => isRun(word, at) ? `run${++runs}=${word}` : word);
}

for (const [folder, words] of commands) {
  test(`links, sorting and layout: ${words.join(" ")}`, async () => {
    const report = await openIn(folder, labelled(words));
    const faults = await browser.ask(faultsOfLayout);
    assert.equal(await count("header .Findings a.row"), report.findings.length);
    for (const [width, height] of [[390, 720], [1280, 800]]) {
      await browser.resize(width, height);
      faults.push(...await browser.ask(faultsOfLinks, "header a:is(.row, .reason)"));
      faults.push(...(await browser.ask(faultsOfLayout)).filter((fault) => !fault.includes("rows")));
    }
    assert.deepEqual([...faults, ...await browser.ask(faultsOfSorting, report)], []);
  });
}

// ---- Single jobs ----

test("a column sorts by mouse and by keyboard, with the rows that are not yet shown", async () => {
  const report = await open("summarize", "dump.txt");
  const table = byId("cpython.execution");
  const counts = async () => (await visible(`${table} td:nth-child(2)`)).map((text) => Number(text.replaceAll(",", "")));
  const rising = Object.values(report.tables["cpython.execution"].rows).map((row) => row.count).sort((a, b) => a - b);
  await browser.click('nav a[href="#cpython.execution"]');
  await browser.click(`${table} th:nth-child(2) button`);
  await browser.press("Enter");
  assert.deepEqual(await counts(), rising.slice(0, 40));
  await browser.click(`${table} .more`);
  assert.deepEqual(await counts(), rising);
});

test("the filter narrows every table, and clearing it restores the page", async () => {
  await open("summarize", "dump.txt");
  const before = await visible("td:first-child");
  await filterBy("for_iter_list");
  const keys = await visible("main > .table td:first-child");
  assert.ok(keys.includes("FOR_ITER_LIST") && keys.some((key) => key.includes(" FOR_ITER_LIST")));
  assert.deepEqual(keys.filter((key) => !key.includes("FOR_ITER_LIST")), []);
  await browser.ask(() => document.execCommand("selectAll") && document.execCommand("delete"));
  await browser.until(() => !document.querySelector("output").textContent);
  assert.deepEqual(await visible("td:first-child"), before);
});

for (const [text, id] of [["LOAD_ATTR", "cpython.failures.LOAD_ATTR"], ["cpython.calls", "cpython.calls"]]) {
  test(`the filter ${text} keeps the table so named, whole`, async () => {
    const report = await open("compare", "base", "head");
    await filterBy(text);
    assert.deepEqual(await visible(`${byId(id)} td:first-child`), Object.keys(report.tables[id].rows));
  });
}

test("the filter finds rows by their mark, and counts those in shut groups", async () => {
  const report = await open("summarize", "dump.txt");
  await filterBy("return_const");
  const tables = Object.entries(report.tables).filter((table) => JSON.stringify(table).includes("RETURN_CONST"));
  assert.match((await visible(".tools output"))[0], new RegExp(` in ${tables.length} tables`));
  await open("compare", "base", "head");
  await filterBy("worse");
  const lines = await visible("tbody tr");
  assert.ok(lines.length > 10 && lines.every((line) => line.includes("worse")));
});

test("a finding leads to a row that the filter hid, and Back returns to the link", async () => {
  await open("compare", "base", "head");
  await filterBy("no such row");
  await browser.click(".Findings a.row", 1);
  assert.match(await focused(), /^cpython\.\w+\//);
  assert.equal((await visible("tr.marked")).length, 1);
  await browser.ask(() => history.back());
  await browser.until(() => document.activeElement === document.querySelectorAll(".Findings a.row")[1]);
});

test("a pasted link opens its table, even in a group", async () => {
  await openIn(examples, ["summarize", "dump.txt"], "#cpython.successors.LOAD_FAST");
  await browser.until(() => document.activeElement.matches("summary"));
  assert.ok((await visible(`${byId("cpython.successors.LOAD_FAST")} td`)).length > 0);
});

test("the contents are two keys away", async () => {
  await open("compare", "base", "head");
  await browser.press("Tab", "Enter", "Tab");
  assert.equal(await focused(), "Overview");
});

test("a failed rule has a count and a few cells, each linked", async () => {
  const { rules } = await open("compare", "base", "head", "--fail-if", "cpython.pairs/*/count > +1");
  assert.match((await visible(".Verdict"))[0], new RegExp(`in ${rules[0].cells.length} cells`));
  assert.equal(await count(".Verdict a.row"), 5);
});

test("long labels leave the figures on screen", async () => {
  await open("compare", `main-of-${BRANCH}-first=base`, `${BRANCH}=head`);
  assert.ok(await browser.ask(() => document.querySelector(".swing").getBoundingClientRect().right < innerWidth));
});

test("a heat map shows each run's change, by name", async () => {
  await open("compare", "a=base", "b=head", "c=base");
  await browser.click('nav a[href="#cpython.pairs"]');
  const captions = await visible(`${byId("cpython.pairs")} .caption`);
  assert.deepEqual(captions.map((caption) => caption.split(":")[0]), ["b against a", "c against a"]);
});

test("a suite's finding leads to a view of its part", async () => {
  await openIn(scratch, ["compare", "--parts", "old", "new"]);
  await browser.click("a.part");
  assert.deepEqual(await visible(".part[open] > summary"), ["Part small"]);
  assert.ok((await visible(".part .Findings li")).length > 0);
  assert.ok((await visible(".part .table summary code")).includes("cpython.families"));
});

test("a trend's chart marks its step, and gives each run's value by keyboard and on hover", async () => {
  const runs = ["base", "base", "base", "base", "head", "head", "head", "head"].map((input, at) => `c${at}=${input}`);
  const { findings, tables } = await open("trend", ...runs);
  const { table, row, column } = findings[0];
  const textOf = (at) => `c${at}: ${tables[table].rows[row][column].values[at].toLocaleString("en")}`;
  assert.equal(await count(".Findings a.to-chart"), findings.length);
  await browser.click("a.to-chart");
  assert.match((await visible(".chart.marked p"))[0], /step at c4/);
  assert.deepEqual(await visible(".chart.marked output"), [textOf(4)]);
  await browser.press("ArrowLeft");
  assert.deepEqual(await visible(".chart.marked output"), [textOf(3)]);
  await browser.hover(".chart.marked svg", 0, 6.5 / runs.length);
  await browser.until((text) => document.querySelector(".chart.marked output").textContent === text, textOf(6));
  assert.deepEqual(await browser.ask(faultsOfLayout), []);
});

test("the theme follows the system, and the button overrides it", async () => {
  const colour = () => browser.ask(() => getComputedStyle(document.body).backgroundColor);
  const prefer = (value) => browser.send("Emulation.setEmulatedMedia",
    { features: [{ name: "prefers-color-scheme", value }] });
  await open("summarize", "dart-base.log");
  await prefer("light");
  const light = await colour();
  await prefer("dark");
  assert.notEqual(await colour(), light);
  await browser.click(".tools button");
  assert.equal(await colour(), light);
});

test("awkward names are shown as they are, and do nothing", async () => {
  await open("summarize", "../awkward-names.log");
  const keys = await visible("td:first-child");
  for (const name of ["</script><img src=x onerror=alert(1)>", "a|b", "@name", "##[error]boom"]) {
    assert.ok(keys.includes(`${name} (app.raku)`), name);
  }
  assert.equal(await count("img, a:not([href^='#'])"), 0);
  assert.equal(await count("script"), 1);
});

test("without scripts, findings and tables are still there", async () => {
  await browser.send("Emulation.setScriptExecutionDisabled", { value: true });
  const report = await open("compare", "base", "head");
  assert.equal(await count(".tools"), 0);
  assert.equal(await count(`${byId("cpython.pairs")} td:first-child`), Object.keys(report.tables["cpython.pairs"].rows).length);
  assert.ok((await visible(".Findings li")).length > 0);
  assert.ok((await visible("td:first-child")).includes("instructions"));
});
