// Questions that check.mjs asks of any report. Each runs in the page, so it uses nothing from
// outside itself, and returns a list of what is wrong.

// After a click on each link, its row is marked, has its name and every figure in plain sight, and
// holds the figures that were quoted.
export function faultsOfLinks(selector) {
  function isInSight(node) {
    const range = document.createRange();
    range.selectNodeContents(node);
    const box = range.getClientRects()[0];
    return [box.left + 1, box.right - 1].every((x) => node.contains(document.elementFromPoint(x, box.top + box.height / 2)));
  }

  function faultsOf(link) {
    link.click();
    const [row, second] = document.querySelectorAll("tr.marked");
    if (!row || second || `#${row.id}` !== link.hash) return [`${link.hash} marks no row, or two`];
    // What the table's edge hides is repeated below the row.
    const repeated = document.querySelectorAll(".detail .values span");
    const faults = [...row.cells].filter((cell) => cell.textContent.trim() && !cell.matches(".t"))
      .filter((cell) => ![cell, repeated[cell.cellIndex - 1]].some((node) => node && isInSight(node)))
      .map((cell) => `${link.hash}: ${cell.innerText} is out of sight at a width of ${innerWidth}`);
    if (!link.matches(".row") || link.hash.includes("time.")) return faults;

    const sentence = (link.closest(".links") ? link.closest("li") : link.parentElement).querySelector("span").cloneNode(true);
    for (const name of sentence.querySelectorAll("code")) name.replaceWith("NAME");
    const FIGURE = String.raw`(?<![\w.:])\d[\d,]*(?:\.\d+)?[MGT]?`;
    const fromAndTo = new RegExp(`(${FIGURE})%? to (?:at most )?(${FIGURE})`).exec(sentence.textContent);
    const quoted = sentence.textContent.match(new RegExp(FIGURE, "g")) ?? [];
    // A change must be on that very line. Other figures may be on the row's lines next to it.
    const lines = fromAndTo ? [row] : [...row.parentElement.rows].filter((line) => line.cells[0].textContent === row.cells[0].textContent);
    const held = lines.flatMap((line) => Array.from(line.cells, (cell) => cell.textContent)).join(" ").match(new RegExp(FIGURE, "g")) ?? [];
    const numberOf = (text) => parseFloat(text.replaceAll(",", "")) * ({ M: 1e6, G: 1e9, T: 1e12 }[text.at(-1)] ?? 1);
    const isHeld = (text) => held.some((other) =>
      Math.abs(numberOf(other) - numberOf(text)) <= (/[MGT]$/.test(text) ? 0.05 * numberOf(text) : 0.5));
    const agrees = fromAndTo ? fromAndTo.slice(1).every(isHeld) : quoted.length === 0 || quoted.some(isHeld);
    return agrees ? faults : [...faults, `${link.hash} holds ${held.join(" ")}, not "${sentence.textContent}"`];
  }
  return [...document.querySelectorAll(selector)].flatMap(faultsOf);
}

// Sorts by each column of figures, both ways, and compares the order with that of the JSON's values.
export function faultsOfSorting(report) {
  // For each heading, what gives a line's value. A run's column is followed by those of its change.
  function readersOf(table, titles) {
    const columnTitled = (title) => table.columns.find((column) => column.title === title);
    if (report.runs.length === 1) return titles.map((title) => (row) => row[columnTitled(title).id]);
    let run = -1;
    return titles.map((title) => {
      const remark = columnTitled(title.replace(/ moved$/, ""));
      run += report.runs[run + 1]?.label === title;
      const at = run;
      return (row, column, unit) => {
        const cell = row[column.id];
        if (title === report.runs[at].label) return cell.values[at];
        if (title === "p") return cell.p[at];
        if (title === "Delta") return unit === "fraction" ? null : cell.delta[at];
        if (title !== "Change") {
          return title.endsWith(" moved") ? row[remark.id].delta.at(-1) : row[remark.id].values.findLast((value) => value !== null);
        }
        if (unit === "fraction" || !cell.delta[at]) return cell.delta[at];
        return cell.change[at] ?? cell.delta[at] * Infinity;
      };
    });
  }

  const faults = [];
  let sorted = 0;
  for (const [id, table] of Object.entries(report.tables)) {
    const fold = [...document.querySelectorAll(":is(main, main > .group) > .table")].find((each) => each.querySelector("code").textContent === id);
    if (!fold || fold.matches(".group > :nth-of-type(n + 3)")) continue;
    fold.querySelector("summary a").click();
    const headings = [...fold.querySelectorAll("th")];
    const titles = headings.map((heading) => heading.textContent.trim());
    const readers = readersOf(table, titles);
    const hasFigures = report.runs.length > 1 && titles[1] === "Figure";
    const valueOf = (line, at) => {
      const key = line.cells[0].textContent;
      const column = hasFigures ? table.columns.find(({ title }) => title === line.cells[1].textContent)
        : table.columns.find(({ id: name, unit }) => unit !== "text" && unit !== "number" && name !== "share") ?? table.columns[0];
      const unit = table.metrics?.find((metric) => metric.id === key).unit ?? column.unit;
      return line.cells[at].textContent.trim() ? readers[at](table.rows[key], column, unit) ?? null : null;
    };
    for (const heading of headings.filter((each) => !each.matches(".t") && each.firstElementChild)) {
      for (const direction of [-1, 1]) {
        heading.firstElementChild.click();
        sorted++;
        const values = Array.from(fold.querySelectorAll("tbody tr:not(.detail)"), (line) => valueOf(line, heading.cellIndex));
        const isInOrder = (a, b) => b === null || (a !== null && (a === b || direction * (b - a) >= -1e-6 * Math.abs(a)));
        const wrong = values.findIndex((value, i) => i > 0 && !isInOrder(values[i - 1], value));
        if (wrong >= 0) faults.push(`${id}, ${titles[heading.cellIndex]}: ${values[wrong - 1]} before ${values[wrong]}`);
      }
    }
  }
  return sorted ? faults : ["no column was sorted"];
}

// What makes a page slow to open, or too wide.
export function faultsOfLayout() {
  const longest = Math.max(...Array.from(document.querySelectorAll("tbody"), (body) => body.rows.length));
  const anchors = Array.from(document.querySelectorAll("[id]"), (each) => each.id);
  return [
    longest > 40 && `a table starts with ${longest} rows`,
    document.documentElement.scrollWidth > innerWidth && "the page scrolls sideways",
    new Set(anchors).size < anchors.length && "an anchor is there twice",
    ...Array.from(document.querySelectorAll("nav a, summary a, a.part, a.to-flame, a.to-chart, .chart a"),
      ({ hash }) => !document.getElementById(hash.slice(1)) && `${hash} leads nowhere`),
  ].filter(Boolean);
}
