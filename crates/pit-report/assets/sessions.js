
// Draws one session from the JSON that src/run/replay/session.rs writes.
const sessionView = (() => {
  const earlyTag = (is_certain, words = "") =>
    [" ", make(is_certain ? "span.tag.warning" : "span.tag", words, is_certain ? "early" : "may be early")];

  const row = ({ key, title, filed, early, text }) => [
    title && make("bdi", title),
    early && earlyTag(early.is_certain),
    make("small", make("code", key), filed && [" · ", make("time", filed)], early && ` · ${early.why}`),
    text && make("pre", text),
  ];

  const toolCall = ({ tool, arguments: given, refusal, subject, rows }, open) => {
    const early = rows.shown.filter((it) => it.early?.is_certain).length;
    return foldable(
      [
        make("b", tool),
        " ",
        refusal ? make("span.tag.warning", refusal) : make("span.unset", subject ?? counted(size(rows), "row")),
        early > 0 && earlyTag(true, size(rows) > 1 ? `${spell.count(early)} ` : ""),
        given !== "{}" && make("small", make("code", given)),
      ],
      size(rows) > 0 && listOf(rows, "row", row),
      open,
    );
  };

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

  const outcomeOfPick = ({ symbol, fate, exit_date, gain }) =>
    make(
      "div.outcome",
      make("span", symbol && [make("bdi", symbol), " "], make("span.unset", fate, exit_date && [" ", make("time", exit_date)])),
      gain !== null && make("b", figure("return", gain)),
    );

  const pick = (picked) => [
    make("b", picked.side),
    " ",
    picked.rejected && [make("span.tag.warning", "rejected"), " "],
    row(picked),
    make("small", picked.symbol && `${picked.symbol} · `, `weight ${picked.weight}`, "confidence" in picked && ` · confidence ${picked.confidence}`),
    picked.outcomes.map(outcomeOfPick),
    picked.note && make("pre", picked.note),
  ];

  const target = (unit, ifNull) => ([symbol, number]) =>
    make("div.target", make("bdi", symbol), number === null ? make("span.unset", ifNull) : make("span", spell[unit](number)));

  // Each kind of decision that is a list: its noun, how to draw an item, and how to read them.
  const lists = {
    picks: ["pick", pick],
    weights: [
      "weight",
      target("weight", "kept its shares"),
      "Target shares of equity, largest first. A position that is not named is sold.",
    ],
    scores: [
      "score",
      target("score", "no score"),
      "Highest first. The top fifth is bought and the bottom fifth sold short; fewer than ten are each held by sign and size.",
    ],
  };

  const outcome = (kind, count) =>
    ({ failed: "failed", kept: "kept every position" })[kind] ?? counted(count, lists[kind][0]);

  const decided = (decision) => {
    const { kind, shown, left_out } = decision;
    if (kind === "kept") return make("p.unset", "The agent answered null, so nothing was traded.");
    if (kind === "failed") {
      return [make("pre", decision.failure), decision.kept && make("p.unset", "Every position was kept.")];
    }
    const [noun, draw, reading] = lists[kind];
    const items = shown.map((item) => make("li", draw(item)));
    // Scores lose their middle, and the others their end.
    const gap = kind === "scores" ? Math.ceil(shown.length / 2) : shown.length;
    if (left_out > 0) items.splice(gap, 0, make("li", leftOut(decision, noun)));
    return [make("ol", items), reading && make("p.remark", reading)];
  };

  const part = (name, title, ...body) => make(`div.${name}`, make("h4", title), body);

  const steps = ({ prompt, tools, model, blocked, decision }) =>
    make(
      "div.steps",
      part("prompt", "Prompt", make("pre", prompt)),
      make(
        "div",
        part("tools", counted(size(tools), "tool call"), listOf(tools, "call", (call) => toolCall(call))),
        size(model) > 0 && part("model", counted(size(model), "model call"), listOf(model, "call", modelCall)),
        size(blocked) > 0 &&
          part("blocked", "Blocked by the guard", listOf(blocked, "attempt", (text) => make("code", text))),
      ),
      part("decision", `Decision: ${outcome(decision.kind, decision.shown && size(decision))}`, decided(decision)),
    );

  return { steps, outcome, pick, toolCall };
})();
