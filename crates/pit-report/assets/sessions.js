
// Draws one session at a time from the JSON that src/run/replay/session.rs writes.
// Strings become text nodes, never markup.
for (const stepper of document.querySelectorAll("#stepper")) {
  const [cellMenu, sessionMenu, previous, next, position, steps] =
    ["cell", "session", "previous", "next", "position", "steps"].map((id) =>
      document.getElementById(id),
    );
  const blocks = stepper.querySelectorAll("script");
  let sessions = [];

  // make("p.remark", "text", node, [more], falsyToSkip)
  const make = (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    element.classList.add(...classes);
    element.append(...children.flat(Infinity).filter(Boolean));
    return element;
  };
  const size = (list) => list.shown.length + list.left_out;
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const isEventful = ({ decision, blocked }) =>
    decision.failure || (decision.shown && size(decision) > 0) || size(blocked) > 0;
  const listOf = (list, noun, draw) => [
    make("ol", list.shown.map((item) => make("li", draw(item)))),
    list.left_out > 0 && make("p.remark", `${counted(list.left_out, `more ${noun}`)} left out of this page.`),
  ];
  const foldable = (summary, details) =>
    details ? make("details", make("summary", summary), details) : make("div.unfoldable", summary);

  const filing = ({ key, title, filed, future, text }) => [
    title && make("bdi", title),
    future && [" ", make("span.tag.warning", "came out after this decision")],
    make("small", make("code", key), filed && [" · ", make("time", filed)]),
    text && make("pre", text),
  ];

  const toolCall = ({ tool, arguments: given, refusal, subject, rows }) =>
    foldable(
      [
        make("b", tool),
        " ",
        refusal ? make("span.tag.warning", refusal) : make("span.unset", subject ?? counted(size(rows), "row")),
        given !== "{}" && make("small", make("code", given)),
      ],
      size(rows) > 0 && listOf(rows, "row", filing),
    );

  const modelCall = ({ status, tokens, asked, said }) =>
    foldable(
      [
        make("b", status === 200 ? "answered" : `failed with status ${status}`),
        tokens && make("span.unset", ` ${counted(tokens[0], "token")} in, ${tokens[1]} out`),
      ],
      asked !== null && [
        make("small", "Last message sent"),
        make("pre", asked),
        make("small", "Reply"),
        make("pre", said),
      ],
    );

  const pick = (picked) => [
    make("b", picked.side),
    " ",
    picked.rejected && [make("span.tag.warning", "rejected"), " "],
    filing(picked),
    make("small", picked.symbol && `${picked.symbol} · `, `weight ${picked.weight}`, "confidence" in picked && ` · confidence ${picked.confidence}`),
    picked.note && make("pre", picked.note),
  ];

  // A decision keeps six decimals, so four of a percentage lose nothing.
  const percent = { style: "percent", minimumFractionDigits: 2, maximumFractionDigits: 4 };
  const target = (format, ifNull) => ([symbol, number]) =>
    make(
      "div.target",
      make("bdi", symbol),
      number === null
        ? make("span.unset", ifNull)
        : make("span", number.toLocaleString("en", format).replace("-", "−")),
    );

  // Each kind of decision that is a list: its noun, how to draw an item, and how to read them.
  const lists = {
    picks: ["pick", pick],
    weights: [
      "weight",
      target(percent, "kept its shares"),
      "Target shares of equity, largest first. A position that is not named is sold.",
    ],
    scores: [
      "score",
      target({ minimumFractionDigits: 6 }, "no score"),
      "Highest first. The top fifth is bought and the bottom fifth sold short; fewer than ten are each held by sign and size.",
    ],
  };

  const outcome = (decision) =>
    ({ failed: "failed", kept: "kept every position" })[decision.kind] ??
    counted(size(decision), lists[decision.kind][0]);

  const decided = (decision) => {
    if (decision.kind === "kept") return make("p.unset", "The agent answered null, so nothing was traded.");
    if (decision.kind === "failed") {
      return [make("pre", decision.failure), decision.kept && make("p.unset", "Every position was kept.")];
    }
    const [noun, draw, reading] = lists[decision.kind];
    return [listOf(decision, noun, draw), reading && make("p.remark", reading)];
  };

  const part = (name, title, ...body) => make(`div.${name}`, make("h3", title), body);

  const draw = () => {
    const index = sessionMenu.selectedIndex;
    const { date, line, prompt, tools, model, blocked, decision } = sessions[index];
    position.textContent = `${date}: session ${index + 1} of ${sessions.length}, from line ${line} of the trajectory.`;
    // A button that is truly disabled would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", index === 0);
    next.setAttribute("aria-disabled", index === sessions.length - 1);
    steps.replaceChildren(
      part("prompt", "Prompt", make("pre", prompt)),
      make(
        "div",
        part("tools", counted(size(tools), "tool call"), listOf(tools, "call", toolCall)),
        size(model) > 0 && part("model", counted(size(model), "model call"), listOf(model, "call", modelCall)),
        size(blocked) > 0 &&
          part("blocked", "Blocked by the guard", listOf(blocked, "attempt", (text) => make("code", text))),
      ),
      part("decision", `Decision: ${outcome(decision)}`, decided(decision)),
    );
  };

  const goTo = (index) => {
    sessionMenu.selectedIndex = Math.max(0, Math.min(sessions.length - 1, index));
    draw();
  };

  const openCell = () => {
    const kept = sessionMenu.selectedIndex;
    sessions = JSON.parse(blocks[cellMenu.selectedIndex].textContent);
    sessionMenu.replaceChildren(
      ...sessions.map(({ date, decision, blocked }) =>
        make("option", `${date} · ${outcome(decision)}`, size(blocked) > 0 && " · blocked"),
      ),
    );
    goTo(kept >= 0 ? kept : sessions.findIndex(isEventful));
  };

  cellMenu.addEventListener("change", openCell);
  sessionMenu.addEventListener("change", draw);
  previous.addEventListener("click", () => goTo(sessionMenu.selectedIndex - 1));
  next.addEventListener("click", () => goTo(sessionMenu.selectedIndex + 1));
  openCell();
  stepper.hidden = false;
}
