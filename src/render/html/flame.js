// Draws the flame graph from the data that flame.c describes, and zooms, walks and searches it.

const fold = document.querySelector("#flame");
const data = fold.dataset;
const isComparison = "base" in data;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const entriesOf = (text, separator) => text.split("\n").slice(0, -1).map((line) => line.split(separator));

// ---- The tree ----

const functions = entriesOf(data.functions, "\t").map(([marks, name, place]) => ({
  name, place, isLibrary: marks.includes("l"), isEdited: marks.includes("e"), hasSymptom: marks.includes("s"),
}));
// Of a profile that names no files, nothing is known to be one's own.
if (functions.every((func) => func.isLibrary)) for (const func of functions) func.isLibrary = false;
for (const { dataset } of fold.querySelectorAll("[data-function]")) functions[dataset.function].finding ??= dataset.finding;

const stacks = entriesOf(data.frames, " ").map(([parent, number, base, head]) =>
  ({ parent: Number(parent), func: functions[number], base: Number(base), head: Number(head) }));
const [totalBase, totalHead, samplesBase, samplesHead, speed] = data.sides.split(" ").map(Number);

const newFrame = (func, parent) => ({ func, parent, base: 0, head: 0, children: new Map() });

// Without libraries, a test runner's 50 frames no longer stand above the first line of one's own.
// What own code calls directly stays, and so does whatever is marked or searched for.
// A function that calls itself is one frame, since the depth of its calls would scatter its time.
function buildTree(hidesLibraries) {
  const root = { ...newFrame({ name: "all sampled code" }, null), base: totalBase, head: totalHead };
  const frames = [root];
  const frameOf = [];
  stacks.forEach(({ parent, func, base, head }, i) => {
    const caller = frameOf[parent] ?? root;
    frameOf[i] = caller;
    const isCalledByOwn = parent >= 0 && !stacks[parent].func.isLibrary;
    const isMarked = func.isEdited || func.finding || func.matches;
    if (caller.func === func || (hidesLibraries && func.isLibrary && !isCalledByOwn && !isMarked)) return;
    if (!caller.children.has(func)) frames.push(caller.children.set(func, newFrame(func, caller)).get(func));
    frameOf[i] = caller.children.get(func);
    frameOf[i].base += base;
    frameOf[i].head += head;
  });
  // `moved` adds up the changes of all stacks through a frame, so that a rise and a fall do not cancel.
  for (const frame of frames.toReversed()) {
    frame.children = [...frame.children.values()];
    const sum = (figure) => frame.children.reduce((total, child) => total + child[figure], 0);
    frame.moved = sum("moved") + Math.abs(frame.head - sum("head") - frame.base + sum("base"));
  }
  return frames;
}

function ancestorsOf(frame) {
  const found = [];
  for (let each = frame.parent; each; each = each.parent) found.unshift(each);
  return found;
}

// ---- Words ----

function timeOf(amount) {
  const size = Math.abs(amount);
  const figure = (scale, digits) => (amount / scale).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  if (data.unit === "samples") return `${figure(1, 0)} sample${Math.round(size) === 1 ? "" : "s"}`;
  if (size >= 999500) return `${figure(1e6, size < 1e7 ? 2 : 1)} s`;
  return size >= 999.5 ? `${figure(1e3, size < 1e4 ? 1 : 0)} ms` : `${figure(1, 0)}${size ? " us" : ""}`;
}

function timesOf({ base, head }) {
  const share = head && head < totalHead ? `, ${(100 * head / totalHead).toFixed(1)}% of all` : "";
  if (!isComparison) return timeOf(head) + share;
  return `${head > base ? "+" : ""}${timeOf(head - base)}: from ${timeOf(base)} in ${data.base} to ${timeOf(head)} in ${data.head}${share}`;
}

let described;

function describe(frame) {
  if (frame === described) return;
  described = frame;
  const { name, place, isEdited, hasSymptom, finding } = frame.func;
  const facts = [`${timesOf(frame)}.`, isEdited && "Its code changed.", hasSymptom && "The VM's counters show a problem here."];
  info.replaceChildren(
    element("code", { textContent: name }),
    ...place ? [" in ", element("code", { textContent: place })] : [],
    ...finding ? [" ", element("a", { href: `#finding-${finding}`, textContent: `Finding ${finding}` })] : [],
    element("span", { textContent: facts.filter(Boolean).join(" ") }));
}

function legend() {
  const entries = [
    [isComparison, "rose", "more time"],
    [isComparison, "fell", "less time"],
    [isComparison, "level", "no more change than chance gives"],
    [functions.some((func) => func.isEdited), "edited", "its code changed"],
    [functions.some((func) => func.hasSymptom), "symptom", "the VM's counters show a problem"],
    [functions.some((func) => func.isLibrary), "library", "a library or the VM"],
    [Math.abs(speed - 1) >= 0.03, "", `Colours allow for unchanged code taking ${speed.toFixed(2)} times as long in ${data.head}.`],
    [true, "keys", "Keys: arrows, Enter, Escape."],
  ];
  const list = element("ul", { className: "flame-legend" });
  for (const [applies, className, textContent] of entries) if (applies) list.append(element("li", { className, textContent }));
  return list;
}

// ---- Drawing ----

const search = element("input", { type: "search", placeholder: "Find a function or file", ariaLabel: "Find a function or file" });
const found = element("output", {});
const widths = element("select", { ariaLabel: "What the widths show", hidden: !isComparison });
widths.append(new Option(`Width: ${data.head}`, "head"), new Option(`Width: ${data.base}`, "base"), new Option("Width: the change", "moved"));
const hides = element("input", { type: "checkbox", checked: true });
const hidesLabel = element("label", { hidden: !functions.some((func) => func.isLibrary) });
hidesLabel.append(hides, " Fold libraries");
const reset = element("button", { type: "button", textContent: "Zoom out" });
const tools = element("div", { className: "flame-tools" });
tools.append(search, reset, widths, hidesLabel, found);
const info = element("div", { className: "flame-info", role: "status" });
const graph = element("div", { className: "frames", tabIndex: 0, role: "tree", ariaLabel: "Flame graph" });
fold.append(tools, info, graph, legend());

const NEAREST_CALLERS = 6; // are drawn above the frame that has the whole width
const MOST_ROWS = 24;
const LEAST_PIXELS = { box: 4, name: 30 };

let frames; // all of them; the first is the root
let zoomed; // it has the whole width
let chosen;
const boxes = new Map(); // of the frames that are drawn

const widthOf = (frame) => frame[widths.value];
const widest = (candidates, measure) => candidates.reduce((best, frame) => measure(frame) > measure(best) ? frame : best, candidates[0]);

// From -1 to 1. It is 0 within two standard errors of the sampling, and full where the change is
// also large for the frame.
function heatOf({ func, base, head }) {
  if (!isComparison) return func.isLibrary ? 0 : 0.55;
  const expected = speed * base;
  const error = Math.sqrt((base && expected * speed * totalBase / samplesBase) + (head && head * totalHead / samplesHead));
  const change = Math.abs(head - expected);
  const certainty = Math.max(0, Math.min(1, (change / error - 2) / 2));
  return change && Math.sign(head - expected) * certainty * Math.sqrt(change / Math.max(expected, head));
}

function addBox(frame, depth, left, width, traits) {
  const { name, isLibrary, isEdited, hasSymptom, matches } = frame.func;
  const heat = heatOf(frame);
  const classes = { library: isLibrary, edited: isEdited, symptom: hasSymptom, match: matches, fell: heat < 0, ...traits };
  const box = element("div", {
    textContent: name, role: "treeitem", ariaLevel: depth + 1, frame,
    className: Object.keys(classes).filter((each) => classes[each]).join(" "),
  });
  box.style.cssText = `--depth:${depth};--v:${Math.abs(heat).toFixed(2)};left:${100 * left}%;width:${100 * width}%`;
  boxes.set(frame, box);
}

function draw() {
  const pixel = 1 / (graph.clientWidth || innerWidth);
  boxes.clear();
  const outer = ancestorsOf(zoomed).slice(-NEAREST_CALLERS);
  outer.forEach((frame, depth) => addBox(frame, depth, 0, 1, { outer: true }));
  let rows = 0;
  for (const waiting = [[zoomed, outer.length, 0, 1]]; waiting.length;) {
    const [frame, depth, left, width] = waiting.pop();
    const isLast = depth + 1 === MOST_ROWS;
    addBox(frame, depth, left, width, { narrow: width < LEAST_PIXELS.name * pixel, deeper: isLast && frame.children.length });
    rows = Math.max(rows, depth + 1);
    let next = left;
    for (const child of frame.children.sort((a, b) => widthOf(b) - widthOf(a))) {
      const part = widthOf(child) / widthOf(zoomed);
      if (part >= LEAST_PIXELS.box * pixel && !isLast) waiting.push([child, depth + 1, next, part]);
      next += part;
    }
  }
  graph.style.setProperty("--rows", rows);
  graph.replaceChildren(...boxes.values());
  reset.disabled = zoomed === frames[0];
  choose(boxes.has(chosen) ? chosen : zoomed);
}

function choose(frame) {
  boxes.get(chosen)?.removeAttribute("aria-selected");
  boxes.get(chosen)?.removeAttribute("id");
  chosen = frame;
  Object.assign(boxes.get(frame), { ariaSelected: true, id: "chosen-frame" });
  describe(frame);
}
graph.setAttribute("aria-activedescendant", "chosen-frame");

function zoom(frame) {
  // A function that one run lacks has a width only in the other.
  if (!widthOf(frame)) widths.value = frame.head ? "head" : "base";
  zoomed = chosen = frame;
  draw();
  boxes.get(frame).scrollIntoView({ block: "nearest" });
}

function rebuild() {
  frames = buildTree(hides.checked);
  zoomed = chosen = frames[0];
  draw();
}

// ---- Searching ----

function mark(isMatch) {
  for (const func of functions) func.matches = isMatch(func);
  const count = functions.filter((func) => func.matches).length;
  // A match below another is part of that one's time.
  const sum = { base: 0, head: 0 };
  const isCounted = [];
  stacks.forEach(({ parent, func, base, head }, i) => {
    isCounted[i] = isCounted[parent] || func.matches;
    if (!func.matches || isCounted[parent]) return;
    sum.base += base;
    sum.head += head;
  });
  found.textContent = count ? `${count} function${count === 1 ? "" : "s"}, in all stacks ${timesOf(sum)}.` : search.value && "No function matches.";
  graph.classList.toggle("searched", Boolean(search.value));
  rebuild();
}

function zoomToBestMatch() {
  const best = widest(frames.filter((frame) => frame.func.matches), ({ base, head }) => Math.abs(head - speed * base) || head);
  if (best) zoom(best);
  graph.focus({ preventScroll: true });
}

search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  mark((func) => wanted && `${func.name}\t${func.place}`.toLowerCase().includes(wanted));
});
search.addEventListener("keydown", ({ key }) => key === "Enter" && zoomToBestMatch());

// report.js sends this when a finding's link has been followed.
fold.addEventListener("revealed", ({ target }) => {
  if (!target.dataset.function) return;
  search.value = "";
  mark((func) => func === functions[target.dataset.function]);
  zoomToBestMatch();
  fold.scrollIntoView();
  boxes.get(chosen).scrollIntoView({ block: "nearest" });
});

// ---- Pointer and keyboard ----

const siblingOf = (step) => chosen === zoomed ? null : chosen.parent?.children[chosen.parent.children.indexOf(chosen) + step];
const MOVES = {
  ArrowUp: () => chosen.parent,
  ArrowDown: () => boxes.get(chosen).matches(".outer") ? chosen.children.find((child) => boxes.has(child)) : chosen.children[0],
  ArrowLeft: () => siblingOf(-1),
  ArrowRight: () => siblingOf(1),
};

graph.addEventListener("keydown", (event) => {
  if (event.altKey || !(event.key in MOVES || ["Enter", " ", "Escape"].includes(event.key))) return;
  event.preventDefault();
  if (!(event.key in MOVES)) return zoom(event.key === "Escape" ? frames[0] : chosen);
  const next = MOVES[event.key]();
  if (!next) return;
  if (!boxes.has(next)) return zoom(next);
  choose(next);
  boxes.get(next).scrollIntoView({ block: "nearest" });
});
graph.addEventListener("click", ({ target }) => target.frame && zoom(target.frame));
graph.addEventListener("pointermove", ({ target, pointerType }) => pointerType === "mouse" && describe(target.frame ?? chosen));
graph.addEventListener("pointerleave", () => describe(chosen));
reset.addEventListener("click", () => zoom(frames[0]));
widths.addEventListener("change", () => widthOf(zoomed) ? draw() : rebuild());
hides.addEventListener("change", rebuild);

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) draw();
  drawnWidth = innerWidth;
});
rebuild();
