// The tables' sorting and layout, the filter, links and the theme. The page is complete without them.

const main = document.querySelector("main");
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
const send = (target, name, detail) => target.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
const lowerText = (node) => node.textContent.toLowerCase();

function foldsAround(node) {
  const fold = node.closest("details");
  return fold ? [fold, ...foldsAround(fold.parentElement)] : [];
}

// ---- The mark: one row, chart or finding at a time ----

const meanings = document.querySelector("#meanings").children;
const detail = element("tr", { className: "detail" });
let marked = null;

function mark(target) {
  marked?.classList.remove("marked");
  detail.remove();
  marked = target;
  marked?.classList.add("marked");
}

// Shows below a row what it means, and all its values if the table's edge hides some.
function markRow(row) {
  mark(row);
  const box = row.closest(".scroll");
  const meaning = element("div", { className: "meaning" });
  meaning.append(...meanings[row.dataset.m]?.cloneNode(true).children ?? []);
  const values = element("p", { className: "values" });
  for (const cell of box.scrollWidth > box.clientWidth ? [...row.cells].slice(1) : []) {
    const value = element("span", { textContent: cell.textContent.trim() });
    value.dataset.label = cell.dataset.label;
    values.append(value);
  }
  const content = element("div", { role: "status" });
  content.append(values, meaning);
  detail.replaceChildren(element("td", { colSpan: row.cells.length }));
  detail.firstChild.append(content);
  if (content.textContent) send(row.insertAdjacentElement("afterend", detail), "drawn");
  Object.assign(row, { tabIndex: -1 }).focus({ preventScroll: true });
}

function scrollToMarkedRow() {
  if (detail.isConnected) detail.scrollIntoView({ block: "nearest" });
  marked.scrollIntoView({ block: "nearest" });
}

// ---- Tables ----

const names = new Intl.Collator("en", { numeric: true });

// NaN for a cell without a figure.
const valueOf = (cell) => Number(cell.dataset.v ?? /^[-+]?[\d,]+$/.exec(cell.textContent.trim())?.[0].replaceAll(",", ""));

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#91;": "[" };

// A line of a table. It stays markup until its row is wanted, as thousands of rows take seconds.
class Line {
  #text;

  constructor(markup, row) {
    Object.assign(this, { markup, row });
  }

  // All that the line shows, with what the style sheet adds to it.
  get text() {
    return this.#text ??= [
      this.markup.replace(/<[^>]*>/g, "\t"),
      /^<tr[^>]* data-at="([^"]*)/.exec(this.markup)?.[1],
      /^<tr class="[^"]*foreign/.test(this.markup) ? "outside your own code" : "",
      /^<tr class="[^"]*failed/.test(this.markup) ? "fails a rule" : "",
    ].join("\t").replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? " ").toLowerCase();
  }

  static rowsOf(lines) {
    const missing = lines.filter((line) => !line.row);
    const made = element("template", { innerHTML: missing.map((line) => line.markup).join("") }).content;
    Array.from(made.children).forEach((row, i) => missing[i].row = row);
    return lines.map((line) => line.row);
  }
}

class Table {
  static FIRST = 40;
  static STEP = 400;
  #lines;
  #wanted = [];
  #limit = Table.FIRST;
  #more;
  #width;

  constructor(fold) {
    this.fold = fold;
    this.box = fold.querySelector(".scroll");
    for (const outer of foldsAround(fold)) outer.addEventListener("toggle", () => this.draw());
    this.box.addEventListener("scroll", () => this.#showCut());
    this.box.addEventListener("click", (event) => this.#onClick(event.target));
    this.box.addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("resize", () => this.#width !== innerWidth && this.draw());
  }

  // The first line of <noscript> is the table's head, and the last its end.
  get #deferred() {
    return this.box.querySelector("noscript")?.textContent.split("\n") ?? [];
  }

  get #all() {
    return this.#lines ??= [
      ...Array.from(this.box.querySelectorAll("tbody tr"), (row) => new Line(row.outerHTML, row)),
      ...this.#deferred.slice(1, -1).map((markup) => new Line(markup)),
    ];
  }

  get #matching() {
    return this.#wanted.length ? this.#all.filter((line) => this.#wanted.every((word) => line.text.includes(word))) : this.#all;
  }

  draw(limit = this.#limit) {
    if (!foldsAround(this.fold).every((fold) => fold.open)) return;
    this.#limit = limit;
    const lines = this.#matching;
    if (!this.box.querySelector("table")) {
      this.box.insertAdjacentHTML("afterbegin", this.#deferred[0]);
      send(this.box, "drawn");
    }
    const body = this.box.querySelector("tbody");
    const rows = Line.rowsOf(lines.slice(0, limit));
    const drawn = [...body.rows].filter((row) => row !== detail);
    if (rows.length !== drawn.length || rows.some((row, i) => row !== drawn[i])) body.replaceChildren(...rows);
    this.#label(rows);
    this.#fit();

    const left = lines.length - limit;
    this.#more ??= this.box.insertAdjacentElement("afterend",
      element("button", { className: "more", onclick: () => this.draw(this.#limit + Table.STEP) }));
    this.#more.hidden = left <= 0;
    this.#more.textContent = left > Table.STEP ? `Show ${Table.STEP} more of ${counted(left, "line")}` : `Show ${counted(left, "more line")}`;
  }

  // The style sheet shows a cell's label where it does not stand below its column's title.
  // It also hides a name that the line above has.
  #label(rows) {
    rows.forEach((row, i) => row.classList.toggle("again", row.cells[0].textContent === rows[i - 1]?.cells[0].textContent));
    const titles = Array.from(this.box.querySelectorAll("th"), (title) => title.textContent.trim());
    for (const row of rows.filter((each) => !each.cells[0].dataset.label)) {
      for (const cell of row.cells) {
        cell.dataset.label = titles[cell.cellIndex];
        cell.classList.toggle("empty", !cell.textContent.trim());
      }
    }
  }

  // A figure that the edge cuts reads as another figure. So a table that is too wide gives each name
  // a line of its own, and if that is not enough, a comparison lets each row's figures wrap.
  #fit() {
    const wraps = this.box.querySelector("th.change")?.cellIndex <= 5;
    this.#width = innerWidth;
    for (const layout of ["", "stacked", ...wraps ? ["stacked wrapped"] : []]) {
      this.box.className = `scroll ${layout}`;
      if (this.box.scrollWidth <= this.box.clientWidth) break;
    }
    this.#showCut();
  }

  #showCut() {
    this.box.classList.toggle("cut", this.box.scrollLeft + this.box.clientWidth < this.box.scrollWidth - 1);
  }

  #onClick(target) {
    const row = target.closest("tbody tr");
    if (target.matches("th > :first-child")) this.#sortBy(target.parentElement);
    if (!row || row === detail || !getSelection().isCollapsed) return;
    if (row === marked) return mark(null);
    markRow(row);
    scrollToMarkedRow();
  }

  #onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const rows = [...this.box.querySelectorAll("tbody tr:not(.detail)")];
    const next = rows[rows.indexOf(marked) + step];
    if (!next) return;
    event.preventDefault();
    markRow(next);
    scrollToMarkedRow();
  }

  #sortBy(header) {
    const isText = header.classList.contains("t");
    const previous = header.getAttribute("aria-sort");
    const ascending = previous ? previous === "descending" : isText;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const direction = ascending ? 1 : -1;
    const cells = Line.rowsOf(this.#all).map((row) => row.cells[header.cellIndex]);
    const entries = this.#all.map((line, i) => ({ line, key: isText ? cells[i].textContent.trim() : valueOf(cells[i]) }));
    // Cells without a figure go last in both directions.
    entries.sort((a, b) => isText
      ? direction * names.compare(a.key, b.key)
      : isNaN(a.key) - isNaN(b.key) || direction * (a.key - b.key) || 0);
    this.#lines = entries.map((entry) => entry.line);
    mark(null);
    this.draw();
    this.box.scrollTop = 0;
  }

  // Keeps the lines that have each word which no heading above them has. Returns their number.
  filter(words) {
    const titles = (this.box.querySelector("thead")?.innerHTML ?? this.#deferred[0]).replace(/<[^>]*>/g, "\t");
    const headings = [titles.toLowerCase(), ...foldsAround(this.fold).map(headingOf)].join("\t");
    this.#wanted = words.filter((word) => !headings.includes(word));
    this.box.scrollTop = 0;
    return this.#matching.length;
  }

  // Draws the table as far as the row with this id, if it has one that the filter lets through.
  drawUpTo(id) {
    const at = id.startsWith(`${this.fold.id}/`) ? this.#matching.findIndex((line) => line.markup.includes(` id="${id}"`)) : -1;
    if (at < 0) return;
    for (const fold of foldsAround(this.fold)) fold.open = true;
    this.draw(Math.max(this.#limit, at + 10));
  }
}

const headingOf = (fold) => lowerText(fold.firstElementChild);
const folds = Array.from(main.querySelectorAll("details:is(.table, .group, .part, .charts)"));
const tables = new Map(folds.filter((fold) => fold.matches(".table")).map((fold) => [fold, new Table(fold)]));
const charts = Array.from(main.querySelectorAll(".chart"));
const runLabels = Array.from(main.querySelectorAll(".labels li"), lowerText);

// ---- The filter ----

const search = element("input", { type: "search", placeholder: "Filter tables and rows ( / )", ariaLabel: "Filter tables and rows" });
const status = element("output", {});
let openBeforeFilter = null;

function filterChart(chart, words) {
  const text = [lowerText(chart), headingOf(chart.closest("details")), ...runLabels].join("\t");
  chart.hidden = !words.every((word) => text.includes(word));
  send(chart, "filtered", words);
  return !chart.hidden;
}

// `found` has, for each fold, the number of tables or charts in it that match.
function openWhatMatches(found, words) {
  const MOST_OPENED = 12;
  const LARGE_GROUP = 8;
  let opened = 0;
  for (const fold of folds) {
    // The tables of a large group stay shut, or they would bury the main tables.
    const group = fold.parentElement.closest(".group");
    const isNamed = words.every((word) => headingOf(fold).includes(word));
    const hasRoom = () => (isNamed || !(found.get(group) > LARGE_GROUP)) && opened++ < MOST_OPENED * (isNamed ? 2 : 1);
    fold.open = found.has(fold) && (fold.matches(".group, .part") || hasRoom());
    if (fold.matches(".group")) fold.firstElementChild.dataset.found = `${found.get(fold)} found`;
  }
}

function filter() {
  const words = search.value.toLowerCase().match(/\S+/g) ?? [];
  const found = new Map();
  const countIn = (node) => foldsAround(node).forEach((fold) => found.set(fold, (found.get(fold) ?? 0) + 1));
  const lineCounts = [...tables.values()].map((table) => [table.fold, table.filter(words)]).filter(([, count]) => count);
  const shownCharts = charts.filter((chart) => filterChart(chart, words));
  [...lineCounts.map(([fold]) => fold), ...shownCharts].forEach(countIn);

  openBeforeFilter ??= folds.map((fold) => fold.open);
  if (words.length) {
    openWhatMatches(found, words);
  } else {
    folds.forEach((fold, i) => fold.open = openBeforeFilter[i]);
    openBeforeFilter = null;
  }
  for (const fold of folds) fold.hidden = !found.has(fold);
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("unmatched", document.getElementById(link.hash.slice(1)).hidden);
  main.classList.toggle("filtered", words.length > 0);
  for (const table of tables.values()) table.draw();
  status.textContent = !words.length ? "" : [
    tables.size && `${counted(lineCounts.reduce((sum, [, count]) => sum + count, 0), "line")} in ${counted(lineCounts.length, "table")}`,
    charts.length && counted(shownCharts.length, "chart"),
  ].filter(Boolean).join(", ");
}

function setFilter(text) {
  if (search.value === text) return;
  search.value = text;
  filter();
}

let pending;
search.addEventListener("input", () => {
  clearTimeout(pending);
  pending = setTimeout(() => {
    filter();
    main.scrollIntoView();
  }, 150);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  search.focus({ preventScroll: true });
  if (main.getBoundingClientRect().top > 0) main.scrollIntoView();
});

// ---- Links ----

// Null if the filter hides it.
function find(id) {
  for (const table of tables.values()) table.drawUpTo(id);
  const target = document.getElementById(id);
  return target?.closest("[hidden]") ? null : target;
}

function reveal(id) {
  if (!find(id)) setFilter("");
  const target = find(id);
  mark(null);
  if (!target) return;
  for (const fold of foldsAround(target)) fold.open = true;
  for (const table of tables.values()) if (target.contains(table.fold)) table.draw();
  (target.closest(".table, .charts, #flame") ?? target).scrollIntoView();
  if (target.matches("tr")) {
    const box = target.closest(".scroll");
    markRow(target);
    box.scrollTo(0, box.scrollTop + target.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3);
    // A picture may stand between the table's heading and its rows.
    if (box.getBoundingClientRect().bottom > innerHeight) box.scrollIntoView({ block: "end" });
    scrollToMarkedRow();
  } else {
    mark(target.closest(".chart, li"));
    marked?.scrollIntoView({ block: "nearest" });
    (target.matches("details") ? target.firstElementChild : target).focus({ preventScroll: true });
  }
  send(target, "revealed");
}

// Each entry of the history remembers its filter and the link that left it, for Back to return to.
const links = Array.from(document.querySelectorAll("a[href^='#']"));
history.scrollRestoration = "manual";

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.replaceState({ link: links.indexOf(link), filter: search.value, top: scrollY }, "");
  history.pushState(null, "", link.hash);
  reveal(link.hash.slice(1));
});
addEventListener("popstate", ({ state }) => {
  if (!state) return reveal(location.hash.slice(1));
  setFilter(state.filter);
  scrollTo(0, state.top);
  links[state.link]?.focus();
});

// ---- The theme. A browser may refuse a local file its storage. ----

const root = document.documentElement;
const theme = element("button", { type: "button", textContent: "Light / dark" });
theme.addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("vmstats-theme", root.dataset.theme);
  } catch { /* It then lasts until the page is left. */ }
});
try {
  root.dataset.theme = localStorage.getItem("vmstats-theme") ?? "";
} catch { /* The system's theme holds. */ }

// ---- Start ----

const tools = element("div", { className: "tools" });
tools.append(search, theme, status);
main.prepend(tools);
root.classList.add("scripted");
for (const table of tables.values()) table.draw();
if (location.hash) addEventListener("load", () => reveal(location.hash.slice(1)));
