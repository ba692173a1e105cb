
// The section "Day by day". The page's address says which cell and day it shows, and the menus and the
// content are always set together from that.
for (const stepper of document.querySelectorAll("#stepper")) {
  const [cellMenu, dayMenu, previous, next, worst, best, heading, closeView, stepsView] =
    ["cell", "day", "previous", "next", "worst", "best", "shown", "close", "session"].map((id) =>
      document.getElementById(id),
    );
  const daysABlock = Number(stepper.dataset.daysABlock);
  const firstPlace = cellMenu.querySelector("[selected]")?.value ?? cellMenu.options[0].value;

  const once = (compute) => {
    const known = new Map();
    return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
  };

  // Undoes src/run/replay/packed.rs.
  const unpack = once((script) => {
    const bytes = Uint8Array.from(atob(script.textContent), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  });
  const itemsOf = (blocks) => async (index) =>
    (await unpack(blocks.children[Math.floor(index / daysABlock)]))[index % daysABlock];

  const cellAt = once(async (place) => {
    const [index, sessionBlocks, closeBlocks] = stepper.querySelector(`[data-cell="${place}"]`).children;
    const { sessions, curve } = await unpack(index);
    const equityBefore = (close) => curve.closes[close - 1]?.[1] ?? curve.capital;
    const byDate = new Map(sessions.map((session) => [session.date, { date: session.date, session }]));
    curve.closes.forEach(([date, equity], close) => {
      const move = equityBefore(close) > 0 ? equity / equityBefore(close) - 1 : null;
      byDate.set(date, { date, ...byDate.get(date), close, move });
    });
    const days = [...byDate.keys()].sort().map((date) => byDate.get(date));
    let latest = -1;
    for (const day of days) day.latest = day.session ? ++latest : latest;
    const name = [...cellMenu.options].find((option) => option.value === place).text;
    return { place, name, sessions, curve, days, equityBefore, session: itemsOf(sessionBlocks), close: itemsOf(closeBlocks) };
  });

  const isEventful = ({ session }) => session && (session.kind === "failed" || session.size > 0 || session.blocked);
  const label = ({ date, move, session }) =>
    [date, Number.isFinite(move) && spell.return(move), session && sessionView.outcome(session.kind, session.size), session?.blocked && "blocked"]
      .filter(Boolean)
      .join(" · ");

  const drawSession = async (cell, { latest, session: isToday }) => {
    if (latest < 0) return make("p.unset", "Nothing had been decided yet.");
    const session = await cell.session(latest);
    return [
      make("h3", isToday ? "The session of this day" : ["The last session, on ", dayLink(cell.place, session.date)]),
      make("p.remark", `This is session ${latest + 1} of ${cell.sessions.length}, from line ${session.line} of the trajectory.`),
      sessionView.steps(session),
    ];
  };

  const headline = (cell, { date, close, move }, wanted) => {
    const equity = cell.curve.closes[close]?.[1] / cell.curve.units;
    return [
      `${cell.name} on `,
      make("time", date),
      close >= 0 && [": ", figure("return", move), make("span.unset", ", to equity of ", figure("money", equity))],
      wanted && wanted !== date && make("small", `This page has nothing of this cell on ${wanted}.`),
    ];
  };

  // What is on the screen, and what was last asked for, which may still be unpacking.
  let shown = {};
  let asked;

  const show = async (wanted) => {
    asked = wanted;
    stepper.setAttribute("aria-busy", true);
    const cell = await cellAt(wanted.place);
    const day =
      (wanted.date ? cell.days.findLast((it) => it.date <= wanted.date) : cell.days.find(isEventful)) ?? cell.days[0];
    const [close, session] = await Promise.all([day.close >= 0 && drawClose(cell, day), drawSession(cell, day)]);
    if (asked !== wanted) return;

    if (shown.cell !== cell) fill(dayMenu, cell.days.map((it) => new Option(label(it), it.date)));
    shown = { cell, day };
    [cellMenu.value, dayMenu.value] = [cell.place, day.date];
    // A button that is truly disabled would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", day === cell.days[0]);
    next.setAttribute("aria-disabled", day === cell.days.at(-1));
    worst.hidden = best.hidden = cell.curve.closes.length === 0;
    fill(heading, headline(cell, day, wanted.date));
    fill(closeView, close);
    fill(stepsView, session);
    stepper.hidden = false;
    stepper.setAttribute("aria-busy", false);
  };

  const isEmbedded = (day) => day && [...cellMenu.options].some((option) => option.value === day.place);

  for (const link of document.querySelectorAll("a[href^='#day-']")) {
    if (!isEmbedded(dayAt(link.hash))) link.removeAttribute("href");
  }

  const go = (day, record) => {
    const drawn = show(day);
    try {
      history[record](null, "", addressOf(day));
    } catch {
      // A sandboxed frame has no history of its own.
    }
    return drawn;
  };
  const bringIntoView = () => {
    stepper.scrollIntoView();
    heading.focus({ preventScroll: true });
  };
  const visit = (day) => isEmbedded(day) && go(day, "pushState").then(bringIntoView);
  // Steps from day to day leave no trail, so that Back returns to the curve.
  const turnTo = (date) => go({ place: asked.place, date }, "replaceState");
  const step = (by) => {
    const { days } = shown.cell;
    const from = days.findLastIndex((it) => it.date <= (asked.date ?? shown.day.date));
    turnTo(days[Math.max(0, Math.min(days.length - 1, from + by))].date);
  };
  const turnToMost = (sign) => {
    const moves = shown.cell.days.filter((it) => Number.isFinite(it.move));
    turnTo(moves.reduce((most, it) => (sign * it.move > sign * most.move ? it : most)).date);
  };

  cellMenu.addEventListener("change", () => go({ place: cellMenu.value, date: asked.date ?? shown.day.date }, "pushState"));
  dayMenu.addEventListener("change", () => turnTo(dayMenu.value));
  previous.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  worst.addEventListener("click", () => turnToMost(-1));
  best.addEventListener("click", () => turnToMost(1));
  document.addEventListener("click", (event) => {
    const day = dayAt(event.target.closest("a")?.getAttribute("href"));
    if (day && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      visit(day);
    }
  });
  document.addEventListener("choose", ({ target, detail: { line, date } }) =>
    visit({ place: target.closest("[data-cells]").dataset.cells.split(" ")[line], date }),
  );
  // The address of another section leaves the day as it is.
  addEventListener("popstate", () => {
    const day = dayAt(location.hash);
    if (isEmbedded(day)) show(day);
    else if (!location.hash) show({ place: firstPlace });
  });

  const addressed = dayAt(location.hash);
  if (isEmbedded(addressed)) show(addressed).then(bringIntoView);
  else show({ place: firstPlace });
}
