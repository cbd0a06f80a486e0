// Makes the jargon in sentences and headings explain itself, from the list of terms at the page's end.

const terms = Array.from(document.querySelectorAll("#terms dt"));
const forms = terms.map((term) => `(${term.dataset.forms.replaceAll("*", "\\w*")})`).join("|");
// A word within a path, a flag or a name such as `cart.site` is no term.
const pattern = new RegExp(`(?<![\\w./-])(?:${forms})(?![\\w/-]|\\.\\w)`, "gi");
const termOf = (match) => terms[match.findIndex((group, i) => i > 0 && group) - 1];

const tip = Object.assign(document.createElement("div"), { id: "tip", popover: "auto", role: "status" });
document.body.append(tip);

function explain(button, term) {
  const name = Object.assign(document.createElement("b"), { textContent: `${term.textContent}: ` });
  tip.replaceChildren(name, ...term.nextElementSibling.cloneNode(true).childNodes);
  tip.showPopover();
  const box = button.getBoundingClientRect();
  const left = Math.max(8, Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - 8));
  const top = box.bottom + tip.offsetHeight + 8 < innerHeight ? box.bottom + 4 : box.top - tip.offsetHeight - 4;
  Object.assign(tip.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}

function buttonFor(term, properties) {
  const button = Object.assign(document.createElement("button"), { type: "button", ...properties });
  button.addEventListener("click", () => explain(button, term));
  button.addEventListener("blur", () => tip.matches(":hover") || tip.hidePopover());
  return button;
}

// Marks the first use of each term. Names, which stand in <code>, are left alone.
function markSentences(block) {
  const seen = new Set();
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((node) => !node.parentElement.closest("code, a, button, summary, table"))) {
    const matches = [...text.data.matchAll(pattern)].filter((match) => !seen.has(termOf(match)) && seen.add(termOf(match)));
    for (const match of matches.reverse()) {
      const word = text.splitText(match.index);
      word.splitText(match[0].length);
      word.replaceWith(buttonFor(termOf(match), { className: "term", textContent: match[0] }));
    }
  }
}

// A click on a column's title sorts, so its term gets a button of its own.
function markHeading(title) {
  const [match] = title.textContent.matchAll(pattern);
  if (match) title.after(buttonFor(termOf(match), { className: "what", ariaLabel: `What is ${match[0]}?` }));
}

function mark(root) {
  if (root.matches(".detail")) markSentences(root.querySelector(".meaning"));
  root.querySelectorAll(":is(.Verdict, .Findings, .Runs) li, main > p, details > p:not(.note)").forEach(markSentences);
  root.querySelectorAll("th > button:only-child:not(.name)").forEach(markHeading);
}

mark(document.body);
// report.js sends this from what it adds later.
document.addEventListener("drawn", ({ target }) => mark(target));
