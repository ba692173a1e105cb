
// Draws one close from the JSON that src/run/replay/positions.rs writes: the positions with their
// share of the move, and beside them what lies behind the chosen one.
const drawClose = (() => {
  const namesOn = (cell, security, date) => {
    const spells = cell.curve.names[security];
    return (spells.findLast(([from]) => from <= date) ?? spells[0])[1];
  };
  // As pit-input's symbol.rs compares spellings.
  const caseless = (symbol) => symbol.trim().toUpperCase().replace(/[./_ ]/g, "-");
  const isOneOf = (symbols, names) =>
    symbols.some((symbol) => names.some((name) => caseless(symbol) === caseless(String(name))));

  const withRows = (call, isWanted) => {
    const shown = call.rows.shown.filter(isWanted);
    if (shown.length === size(call.rows)) return shown.length > 0 && call;
    const subject = `${spell.count(shown.length)} of its ${counted(size(call.rows), "row")}`;
    return shown.length > 0 && { ...call, subject, rows: { shown, left_out: 0 } };
  };

  const behindPicks = ({ decision, tools }, security) => {
    const picks = decision.shown.filter((pick) => pick.outcomes.some((it) => it.security === security));
    const isPicked = (row) => picks.some((pick) => pick.key === row.key);
    return {
      decided: picks.map((pick) => make("div.pick", sessionView.pick(pick))),
      calls: tools.shown.map((call) => withRows(call, isPicked)).filter(Boolean),
    };
  };

  const behindTarget = ({ decision, tools }, { ticker, shown, cik }) => {
    const { kind, shown: targets, left_out } = decision;
    const target =
      targets.find(([symbol]) => symbol === shown) ?? targets.find(([symbol]) => isOneOf([symbol], [shown]));
    const said = () => {
      const [symbol, number] = target;
      const name = make("bdi", symbol);
      if (number === null) return [name, kind === "weights" ? " was to keep its shares." : " was given no score."];
      if (kind === "weights") return [name, " was given a weight of ", make("b", figure("weight", number)), "."];
      const isBelowGap = targets.indexOf(target) >= Math.ceil(targets.length / 2);
      const place = 1 + targets.findIndex((it) => it[1] === number) + (isBelowGap ? left_out : 0);
      return [name, " scored ", make("b", figure("score", number)), `, in place ${spell.count(place)} of ${spell.count(size(decision))}.`];
    };
    const unnamed = left_out === 0 && make("p", make("bdi", shown), " was not named, so it was to be closed.");

    const isNamed = (call) => isOneOf(call.symbols, [shown, cik ?? shown]);
    const listed = new Set(tools.shown.filter(isNamed).flatMap((call) => call.rows.shown.map((row) => row.key)));
    const isAboutIt = (row) => listed.has(row.key) || isOneOf(row.about ?? [], [ticker, cik ?? ticker]);
    const isOfMarket = (call) => call.subject && call.symbols.length === 0;
    // A story about several companies comes up under each, and is shown once.
    const isRepeated = (call, row) => call.symbols.length > 0 && listed.has(row.key);
    const bearing = (call) =>
      isNamed(call) || isOfMarket(call) ? call : withRows(call, (row) => isAboutIt(row) && !isRepeated(call, row));
    return {
      decided: [target ? make("p", said()) : unnamed].filter(Boolean),
      calls: tools.shown.map(bearing).filter(Boolean),
    };
  };

  const cause = (cell, security, session, isLatest) => {
    const { date, line, decision, tools, model } = session;
    const { decided, calls } =
      decision.kind === "picks" ? behindPicks(session, security) : behindTarget(session, namesOn(cell, security, date));
    const reply = model.shown.at(-1)?.said;
    const isCut = [decision, tools, ...tools.shown.map((call) => call.rows)].some((list) => list.left_out > 0);
    // A text that was read is shown at once, and so is a list that was asked for by symbol.
    const isOpen = (call) => call.symbols.length > 0 || call.rows.shown.some((row) => row.text);
    return make(
      "div.cause",
      make("h5", "Decided on ", dayLink(cell.place, date)),
      decided,
      make("ol", calls.map((call) => make("li", sessionView.toolCall(call, isOpen(call))))),
      calls.length === 0 && !isCut && make("p.unset", "No tool call of this session was about it."),
      reply && foldable("The model's last reply", make("pre", reply), isLatest),
      isCut && make("p.remark", `This page has only part of the session. All of it is in the trajectory, from line ${line}.`),
    );
  };

  // Every position has a share, so the bars are drawn against the largest.
  const bar = (gain, largest) => {
    const element = make(gain < 0 ? "span.share.down" : "span.share");
    element.style.setProperty("--size", largest > 0 ? Math.abs(gain) / largest : 0);
    return element;
  };

  return async (cell, { close, latest }) => {
    const { units, closes } = cell.curve;
    const [date, equity] = closes[close];
    const before = cell.equityBefore(close);
    const { rows, others } = await cell.close(close);
    if (rows.length === 0) return make("p.unset", "Nothing was held on this day.");

    const movers = rows.toSorted((a, b) => Math.abs(b[2]) - Math.abs(a[2]));
    const weightOf = (weight) =>
      weight === null ? make("span.unset", "closed") : figure("share", equity > 0 ? weight / 10_000 : null);
    const line = (name, weight, gain, mark) =>
      make(
        "tr",
        withAttributes(make("th", name), { scope: "row" }),
        make("td", weight),
        make("td", figure("gain", gain / units)),
        make("td", mark, figure("basisPoints", before > 0 ? gain / before : null)),
      );

    const behind = make("div.behind");
    let chosen;
    const choose = async (button, [security, , , back]) => {
      chosen?.setAttribute("aria-pressed", false);
      chosen = withAttributes(button, { "aria-pressed": true });
      behind.setAttribute("aria-busy", true);
      const sessions = await Promise.all(back.toReversed().map((steps) => cell.session(latest - steps)));
      if (chosen !== button) return;
      const { ticker, shown } = namesOn(cell, security, date);
      fill(
        behind,
        make("h4", "Behind ", make("bdi", ticker), shown !== ticker && [", which the agent knew as ", make("bdi", shown)]),
        make("div.causes", sessions.map((session, place) => cause(cell, security, session, place === 0))),
      );
      behind.setAttribute("aria-busy", false);
    };
    const buttons = movers.map((row) => {
      const button = make("button.label", make("bdi", namesOn(cell, row[0], date).ticker));
      button.addEventListener("click", async () => {
        await choose(button, row);
        behind.firstChild.scrollIntoView({ block: "nearest" });
      });
      return withAttributes(button, { type: "button", "aria-pressed": false });
    });
    await choose(buttons[0], movers[0]);

    const columns = ["Position", "Weight", "Gain", "Share, bp"];
    const table = make(
      "table",
      make("thead", make("tr", columns.map((name) => withAttributes(make("th", name), { scope: "col" })))),
      make(
        "tbody",
        movers.map(([, weight, gain], place) => line(buttons[place], weightOf(weight), gain, bar(gain, Math.abs(movers[0][2])))),
        others && line(counted(others[0], "other"), weightOf(others[1]), others[2]),
      ),
      make("tfoot", line("The day's move", "", equity - before)),
    );
    return make(
      "div.positions",
      make(
        "div",
        make("h4", counted(rows.length + (others?.[0] ?? 0), "position")),
        withAttributes(make("div.scroll", table), { role: "region", "aria-label": "Positions", tabindex: 0 }),
        make(
          "p.remark",
          "A weight is at the close, and negative if short. A gain is since the last close, with dividends and costs. ",
          "Its share of the move is in basis points of that close's equity. ",
          make("span.on-screen", "Choose a position to see what lies behind it."),
        ),
      ),
      behind,
    );
  };
})();
