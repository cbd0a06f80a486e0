// Sorting, filtering and the theme button. The page is complete without them.
"use strict";

const main = document.querySelector("main");

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A figure as the report prints it: "-1,234", "<0.1%", "+2.5 pt", "12 ±3%", "new".
function numberIn(text) {
  const words = { new: Number.MAX_VALUE, gone: -100, "~": 0 };
  if (Object.hasOwn(words, text)) return words[text];
  const number = parseFloat(text.replace(/[,<>]/g, ""));
  return text.includes("<") ? number / 2 : number;
}

const names = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const isText = header.classList.contains("t");
  const previous = header.getAttribute("aria-sort");
  const ascending = previous ? previous === "descending" : isText;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = header.closest("table").tBodies[0];
  const direction = ascending ? 1 : -1;
  const entries = Array.from(body.rows, (row) => {
    const text = row.cells[header.cellIndex].textContent.trim();
    return { row, text, number: numberIn(text) };
  });
  // Cells without a figure go last in both directions.
  entries.sort((a, b) => isText
    ? direction * names.compare(a.text, b.text)
    : isNaN(a.number) - isNaN(b.number) || direction * (a.number - b.number) || 0);
  const sorted = document.createDocumentFragment();
  body.replaceChildren();
  for (const entry of entries) sorted.append(entry.row);
  body.append(sorted);
}

for (const header of main.querySelectorAll("th:not(:empty)")) {
  if (!header.textContent.trim()) continue;
  const button = element("button", { type: "button" });
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}

const search = element("input", { type: "search", placeholder: "Filter the rows of all tables ( / )" });
const status = element("output", {});
const folds = Array.from(main.querySelectorAll("details"));
let openBeforeFilter = null;
search.setAttribute("aria-label", "Filter the rows of all tables");

function filter() {
  const MOST_OPENED = 40;
  const wanted = search.value.trim().toLowerCase();
  openBeforeFilter ??= folds.map((fold) => fold.open);
  let matches = 0;
  for (const row of main.querySelectorAll("tbody tr")) {
    const texts = Array.from(row.querySelectorAll("td:first-child, td.t"), (cell) => cell.textContent);
    row.hidden = !texts.some((text) => text.toLowerCase().includes(wanted));
    matches += !row.hidden;
  }
  // A group of tables for each opcode stays shut, or it would bury the main tables.
  let opened = 0;
  folds.forEach((fold, i) => {
    fold.hidden = !fold.querySelector("tbody tr:not([hidden])");
    const inGroup = fold.parentElement !== main;
    const isLargeGroup = fold.querySelectorAll("details:has(tbody tr:not([hidden]))").length > 8;
    fold.open = wanted
      ? !fold.hidden && !isLargeGroup && (!inGroup || opened++ < MOST_OPENED)
      : openBeforeFilter[i];
  });
  for (const figure of main.querySelectorAll("figure")) figure.hidden = Boolean(wanted);
  status.textContent = wanted ? `${matches.toLocaleString("en")} row${matches === 1 ? "" : "s"}` : "";
  if (!wanted) openBeforeFilter = null;
}

let pending;
search.addEventListener("input", () => {
  clearTimeout(pending);
  pending = setTimeout(filter, 120);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.closest("[hidden]")) {
    search.value = "";
    filter();
  }
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
}

for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", () => reveal(link.hash));
}
reveal(location.hash);

const theme = element("button", { type: "button", textContent: "Light / dark" });
theme.addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const root = document.documentElement;
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
});

const tools = element("div", { className: "tools" });
tools.append(search, status, theme);
main.prepend(tools);
