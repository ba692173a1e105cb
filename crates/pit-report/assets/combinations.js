
// The table of a sweep shows the rows that have every value chosen above it.
for (const table of document.querySelectorAll(".combinations")) {
  const filters = table.querySelector(".filters");
  const menus = [...filters.querySelectorAll("select")];
  const status = table.querySelector("[role=status]");
  const all = status.textContent;
  const rows = [...table.querySelectorAll("tbody tr")].map((row) => ({
    row,
    values: [...row.querySelectorAll(".choice")].map((cell) => cell.textContent),
  }));

  const apply = () => {
    for (const { row, values } of rows) {
      row.hidden = menus.some(({ value }, key) => value && value !== values[key]);
    }
    const ends = rows.filter(({ row }) => !row.hidden).map(({ row }) => row.cells[1].textContent);
    const chosen = menus.filter(({ value }) => value).map(({ name, value }) => `${name} ${value}`);
    const shown = chosen.length ? `${ends.length} of ${all}, with ${chosen.join(", ")}` : all;
    const range = ends[0] === ends.at(-1) ? ends[0] : `from ${ends.at(-1)} to ${ends[0]}`;
    status.textContent = `${shown}. Final equity is ${range}.`;
  };

  filters.hidden = false;
  filters.addEventListener("change", apply);
  // After Back or a reload, the browser puts the menus as they were and tells no one.
  addEventListener("pageshow", apply);
}
