// Uses the HTML report in a browser, by mouse, touch and keyboard, as `make check-browser` does.
//
// usage: node check.mjs VMSTATS [chromium|firefox] [--all]
//
// With --all, the checks for any page run on a page of each VM. CHROMIUM or FIREFOX may name the program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser, DESKTOP, PHONE } from "./browser.mjs";
import { faultsOfLayout, faultsOfLinks, faultsOfSorting } from "./page-faults.mjs";

const testdata = fileURLToPath(new URL("../../testdata/", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "vmstats-"));
const [, , vmstats, browserName = "chromium"] = process.argv;
const browser = await Browser.start(browserName);
const needsChromium = { skip: browserName !== "chromium" && "only Chromium can be told to pretend this" };
let pages = 0;

const examples = join(testdata, "examples");

// Opens the page of a command that is run in that folder, and returns its JSON report.
async function openIn(cwd, words, hash = "") {
  const file = join(scratch, `${++pages}`);
  const { status, stderr } = spawnSync(resolve(vmstats), [...words, "-o", `${file}.html`, "-o", `${file}.json`], { cwd });
  assert.ok(status === 0 || status === 1, String(stderr));
  await browser.page.goto(pathToFileURL(`${file}.html`).href + hash);
  return { ...JSON.parse(readFileSync(`${file}.json`)), counters: null };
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
  await browser.ask((wanted) => document.execCommand("insertText", false, wanted), text);
  await browser.until(() => document.querySelector(".tools output").textContent);
}

afterEach(async () => {
  await browser.resize(DESKTOP);
  assert.deepEqual(browser.complaints.splice(0), []);
});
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

const shop = join(testdata, "page");

const fewCommands = [
  [shop, ["compare", "base.txt", "head.txt"]],
  [testdata, ["compare", "--repeats", "cpython/3.13-deopt-base/input", "cpython/3.13-deopt-head/input"]],
  [testdata, ["summarize", "samples/v8/head"]],
];

// The cases of testdata/compare cover every VM. Each gives its comparison, and a summary.
const moreCommands = [
  [shop, ["summarize", "head.txt"]],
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

for (const [folder, words] of [...fewCommands, ...process.argv.includes("--all") ? moreCommands : []]) {
  test(`links, sorting and layout: ${words.join(" ")}`, async () => {
    const report = await openIn(folder, labelled(words));
    const faults = await browser.ask(faultsOfLayout);
    assert.equal(await count("header .Findings a.row"), report.findings.length);
    for (const size of [PHONE, DESKTOP]) {
      await browser.resize(size);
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
  await browser.ask((wanted) => document.querySelector(`${wanted} .scroll`).scrollBy(0, 500), table);
  await browser.click(`${table} th:nth-child(2) button`);
  assert.equal(await browser.ask((wanted) => document.querySelector(`${wanted} .scroll`).scrollTop, table), 0);
});

test("the filter narrows every table, and clearing it restores the page", async () => {
  await open("summarize", "dump.txt");
  const before = await visible("td:first-child");
  await filterBy("for_iter_list");
  const keys = await visible("main > .table td:first-child");
  assert.ok(keys.includes("FOR_ITER_LIST") && keys.some((key) => key.includes(" FOR_ITER_LIST")));
  assert.deepEqual(keys.filter((key) => !key.includes("FOR_ITER_LIST")), []);
  await browser.ask(() => document.execCommand("selectAll") && document.execCommand("delete"));
  await browser.until(() => !document.querySelector(".tools output").textContent);
  assert.deepEqual(await visible("td:first-child"), before);
});

for (const [text, id] of [["LOAD_ATTR", "cpython.failures.LOAD_ATTR"], ["cpython.calls", "cpython.calls"]]) {
  test(`the filter ${text} keeps the table so named, whole`, async () => {
    const report = await open("compare", "base", "head");
    await filterBy(text);
    assert.deepEqual(new Set(await visible(`${byId(id)} td:first-child`)), new Set(Object.keys(report.tables[id].rows)));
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
  assert.equal(await browser.ask(() => document.querySelector(".tools input").value), "no such row");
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

test("a failed rule shows a few cells, and marks all", async () => {
  const { rules } = await open("compare", "base", "head", "--fail-if", "cpython.pairs/*/count > +1");
  assert.match((await visible(".Verdict"))[0], new RegExp(`in ${rules[0].cells.length} cells`));
  assert.equal((await visible(".Verdict a.row")).length, 5);
  await filterBy("fails a rule");
  assert.match((await visible(".tools output"))[0], new RegExp(`^${rules[0].cells.length} lines`));
});

test("a tap explains a term, and gives a row its advice", async () => {
  await browser.resize(PHONE);
  await open("compare", "base", "head");
  await browser.tap(".Findings .term", "unspecialized");
  await browser.until(() => document.querySelector("#tip").matches(":popover-open"));
  assert.match((await visible("#tip"))[0], /^unspecialized: Run in the slow, general form/);
  await browser.click("summary a", "cpython.failures.*");
  await browser.click("summary a", "cpython.failures.LOAD_ATTR");
  await browser.tap(`${byId("cpython.failures.LOAD_ATTR")} td`, "not in keys");
  await browser.until(() => document.querySelector(".detail") !== null);
  assert.match((await visible(".detail .advice"))[0], /set every attribute/);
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

test("a trend's chart leads to each step, and names the run that is tapped, pointed at or reached by key", async () => {
  const runs = ["base", "head", "base"].flatMap((input) => Array(4).fill(input)).map((input, at) => `c${at}=${input}`);
  const { findings, tables } = await open("trend", ...runs);
  const { table, row, column } = findings[0];
  const chart = byId(`${table}/${row}/${column}`);
  const names = (at) => browser.until((wanted, text) => document.querySelector(`${wanted} output`).textContent === text,
    chart, `c${at}: ${tables[table].rows[row][column].values[at].toLocaleString("en")}`);
  for (const step of [8, 4]) {
    await browser.click(`a.to-chart[href="#${table}/${row}/${column}/${step + 1}"]`);
    await names(step);
  }
  await browser.press("ArrowLeft");
  await names(3);
  await browser.hover(`${chart} svg`, 0, 6.5 / runs.length);
  await names(6);
  await browser.resize(PHONE);
  for (const at of [1, 9]) {
    await browser.tap(`${chart} svg`, 0, (at + 0.5) / runs.length);
    await names(at);
  }
  assert.deepEqual(await browser.ask(faultsOfLayout), []);
});

// ---- Where the time went ----

const openShop = () => openIn(shop, ["compare", "base=base.txt", "head=head.txt"]);

// Each frame that is drawn, with its percentage of the graph's width.
const widths = () => browser.ask(() => Object.fromEntries(Array.from(document.querySelectorAll(".frames > div"),
  (box) => [box.textContent, Math.round(100 * box.offsetWidth / box.parentElement.offsetWidth)])));
const info = async () => (await visible(".flame-info"))[0];

const isOnScreen = (selector) => browser.ask((wanted) => {
  const box = document.querySelector(wanted).getBoundingClientRect();
  return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth;
}, selector);

test("the first screen has the slow line, its time and what to try", async () => {
  await openShop();
  assert.match((await visible(".listing .here"))[0], /16\s+new\s+450 ms\s+\+450 ms\s+item = copy.deepcopy\(item\) {2}# <b>new<\/b>/);
  for (const size of [DESKTOP, PHONE]) {
    await browser.resize(size);
    for (const part of [".here > :nth-child(4)", ".here > :last-child", ".advice"]) assert.ok(await isOnScreen(`.Findings ${part}`), part);
  }
  assert.equal((await visible(".listing tbody tr")).length, 6);
  await browser.click(".listing label");
  assert.equal((await visible(".listing tbody tr")).length, 10);
});

test("the flame graph shows what rose, what changed and what the VM says", async () => {
  await openShop();
  assert.deepEqual(await widths(), { "all sampled code": 100, "<module>": 100, total: 80, load: 20, deepcopy: 45, price: 20 });
  assert.deepEqual([await visible(".frames .edited"), await visible(".frames .symptom")], [["total"], ["price"]]);
  const colourOf = (name) => browser.ask((wanted) =>
    getComputedStyle([...document.querySelectorAll(".frames > div")].find((box) => box.textContent === wanted)).backgroundColor, name);
  assert.equal(await colourOf("load"), await colourOf("price"));
  assert.notEqual(await colourOf("load"), await colourOf("total"));
  await browser.click(".flame-tools label");
  assert.equal((await widths())._deepcopy_dict, 35);
  await browser.page.select(".flame-tools select", "base");
  assert.deepEqual(await widths(), { "all sampled code": 100, "<module>": 100, total: 60, load: 40, price: 40 });
});

test("the flame graph zooms by tap and by key", async () => {
  await browser.resize(PHONE);
  await openShop();
  await browser.tap(".frames > div", "total");
  await browser.until(() => document.querySelector(".frames .outer") !== null);
  assert.deepEqual(await widths(), { "all sampled code": 100, "<module>": 100, total: 100, deepcopy: 56, price: 25 });
  assert.match(await info(), /^total in shop.py:10 Finding 1\s\+500 ms: from 300 ms in base to 800 ms in head/);
  await browser.press("ArrowDown", "ArrowRight", "Enter");
  assert.equal((await widths()).price, 100);
  await browser.press("Escape");
  assert.equal((await widths()).price, 20);
});

test("a search of the flame graph finds folded frames, and counts each sample once", async () => {
  await openShop();
  await browser.click(".flame-tools input");
  await browser.press(..."copy");
  assert.deepEqual((await visible(".frames .match")).sort(), ["_deepcopy_dict", "deepcopy"]);
  assert.match((await visible(".flame-tools output"))[0], /^2 functions, in all stacks \+450 ms/);
  await browser.press("Enter");
  assert.equal((await widths()).deepcopy, 100);
});

test("a finding leads to its frame, and the frame back to the finding", async () => {
  await browser.resize(PHONE);
  await openShop();
  await browser.click("a.to-flame");
  assert.deepEqual([await visible(".frames .match"), (await widths()).total], [["total"], 100]);
  assert.ok(await isOnScreen(".frames .match"));
  await browser.click(".flame-info a");
  assert.equal(await focused(), "finding-1");
});

test("a frame's name stays text, and a deep stack is reached by zooming", async () => {
  const name = '"></script><img src=x onerror=alert(1)>&lt';
  const callees = Array.from({ length: 36 }, (_, depth) => `f${depth}`);
  writeFileSync(join(scratch, "odd.folded"), `${name};${callees.join(";")} 100\n`);
  await openIn(scratch, ["summarize", "odd.folded"]);
  assert.deepEqual([(await widths())[name], await count("img")], [100, 0]);
  await browser.click(".frames .deeper");
  assert.equal((await widths()).f35, 100);
});

// ---- The whole page ----

test("the theme follows the system, and the button overrides it for good", needsChromium, async () => {
  const colour = () => browser.ask(() => getComputedStyle(document.body).backgroundColor);
  const prefer = (value) => browser.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
  await open("summarize", "dart-base.log");
  await prefer("light");
  const light = await colour();
  await prefer("dark");
  assert.notEqual(await colour(), light);
  await browser.click(".tools button");
  assert.equal(await colour(), light);
  await browser.page.reload();
  assert.equal(await colour(), light);
});

test("awkward names are shown as they are, and do nothing", async () => {
  await open("summarize", "../awkward-names.log");
  const keys = await visible("td:first-child");
  for (const name of ["</script><img src=x onerror=alert(1)>", "a|b", "@name", "##[error]boom"]) {
    assert.ok(keys.includes(`${name} (app.raku)`), name);
  }
  assert.equal(await count("img, a:not([href^='#'])"), 0);
  assert.equal(await count("script:not([type=module])"), 0);
});

test("without scripts, findings and tables are still there", needsChromium, async () => {
  await browser.page.setJavaScriptEnabled(false);
  const report = await open("compare", "base", "head");
  assert.equal(await count(".tools"), 0);
  assert.equal(await count(`${byId("cpython.pairs")} td:first-child`), Object.keys(report.tables["cpython.pairs"].rows).length);
  assert.ok((await visible(".Findings li")).length > 0);
  assert.ok((await visible("td:first-child")).includes("instructions"));
});
