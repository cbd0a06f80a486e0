// Names the run of a trend's chart that is pointed at, tapped, or chosen by the arrow keys.

const labels = Array.from(document.querySelectorAll(".labels li"), (item) => item.textContent);
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

for (const chart of document.querySelectorAll(".chart")) {
  const plot = chart.querySelector("svg");
  const current = () => plot.ariaValueNow - 1;

  function pointAt(wanted) {
    const run = Math.max(0, Math.min(labels.length - 1, wanted));
    const text = `${labels[run]}: ${chart.dataset.values.split("|")[run] || "no value"}`;
    Object.assign(plot, { ariaValueNow: run + 1, ariaValueText: text });
    chart.querySelector("output").textContent = text;
    chart.querySelector("line").setAttribute("transform", `translate(${run + 0.5})`);
  }

  function follow({ clientX }) {
    const box = plot.getBoundingClientRect();
    pointAt(Math.floor((clientX - box.left) / box.width * labels.length));
  }

  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey) return;
    event.preventDefault();
    pointAt(current() + STEPS[event.key]);
  });
  chart.addEventListener("focusin", () => pointAt(current()));

  // report.js sends these two: a link has led to the chart or to a caption, or the filter has changed.
  chart.addEventListener("revealed", ({ target }) => {
    pointAt(Number(target.dataset.run ?? current()));
    plot.focus({ preventScroll: true });
  });
  chart.addEventListener("filtered", ({ detail: words }) => {
    const run = labels.findIndex((label) => words.includes(label.toLowerCase()));
    if (run >= 0) pointAt(run);
  });
}
