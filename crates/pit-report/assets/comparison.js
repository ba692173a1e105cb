
// In a comparison, a day of a curve is shown by the run's own page, whose days.js reads the address.
for (const panel of document.querySelectorAll(".compared")) {
  panel.addEventListener("choose", ({ detail: { date } }) =>
    location.assign(`${panel.querySelector("a").href}#day-${panel.dataset.cells}-${date}`),
  );
}
