"use strict";

// A line chart's legend reads out the session under the pointer, or the one the arrow keys reach.
for (const chart of document.querySelectorAll("figure.lines")) {
  const plot = chart.querySelector(".plot");
  const cursor = chart.querySelector(".cursor");
  const series = [...chart.querySelectorAll("output")].map((output) => ({
    output,
    readings: output.dataset.readings.split(" "),
  }));
  const last = series.at(-1).readings.length - 1;
  let current = last;

  const moveTo = (session) => {
    current = Math.max(0, Math.min(last, session));
    for (const { output, readings } of series) {
      // A curve that has ended is all cash, and stays where it was.
      output.textContent = (readings[current] ?? readings.at(-1)) || "n/a";
    }
    const x = `${last > 0 ? (100 * current) / last : 50}%`;
    cursor.setAttribute("x1", x);
    cursor.setAttribute("x2", x);
  };

  const follow = (event) => {
    const { left, width } = plot.firstChild.getBoundingClientRect();
    moveTo(Math.round((last * (event.clientX - left)) / width));
  };

  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && moveTo(last));
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -21, PageDown: 21, Home: -last, End: last };
    if (event.key in step) {
      event.preventDefault();
      moveTo(current + step[event.key]);
    }
  });
  moveTo(last);

  // Where the lines are a run's cells, a click or Enter chooses one of them on the day that is read.
  if (!chart.closest("[data-cells]")) continue;
  const paths = [...chart.querySelectorAll("path.line:not(.faint)")];
  const entries = [...chart.querySelectorAll(".legend li:not(.date)")];
  let line = Math.max(0, paths.findIndex((path) => path.classList.contains("solid")));

  const mark = (index) => {
    line = (index + paths.length) % paths.length;
    for (const all of [paths, entries]) all.forEach((it, place) => it.classList.toggle("marked", place === line));
  };
  const outlines = paths.map((path) => (path.getAttribute("d").match(/[\d.]+ [\d.]+/g) ?? []).map((it) => it.split(" ").map(Number)));
  const markNearest = (event) => {
    const { left, top, width, height } = plot.firstChild.getBoundingClientRect();
    const side = paths[0].ownerSVGElement.viewBox.baseVal.width;
    const [x, y] = [(side * (event.clientX - left)) / width, (side * (event.clientY - top)) / height];
    const distances = outlines.map((points) => {
      const nearest = points.reduce((best, it) => (Math.abs(it[0] - x) < Math.abs(best[0] - x) ? it : best), [Infinity, Infinity]);
      return Math.abs(nearest[1] - y);
    });
    // Of lines that lie on each other, the one that is marked stays so.
    const least = Math.min(...distances);
    if (distances[line] > least) mark(distances.indexOf(least));
  };
  const choose = () => {
    const detail = { line, date: series.at(-1).readings[current] };
    plot.dispatchEvent(new CustomEvent("choose", { bubbles: true, detail }));
  };

  plot.addEventListener("pointermove", markNearest);
  plot.addEventListener("pointerdown", markNearest);
  plot.addEventListener("click", choose);
  plot.addEventListener("keydown", (event) => {
    const act = { ArrowUp: () => mark(line - 1), ArrowDown: () => mark(line + 1), Enter: choose }[event.key];
    if (act) {
      event.preventDefault();
      act();
    }
  });
  plot.setAttribute("aria-label", `${plot.getAttribute("aria-label")} Enter opens the day.`);
  mark(line);
}
