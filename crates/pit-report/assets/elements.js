
// What the scripts of a run's days share. Strings become text nodes, never markup.

// make("p.remark", "text", node, [more], falsyToSkip)
const make = (selector, ...children) => {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  fill(element, children);
  return element;
};
const fill = (element, ...children) => element.replaceChildren(...children.flat(Infinity).filter(Boolean));
const withAttributes = (element, attributes) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
};

const spelling = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (number) => format.format(number).replace("-", "−");
};
const fixed = (digits, options) =>
  spelling({ minimumFractionDigits: digits, maximumFractionDigits: digits, ...options });
const spell = {
  count: fixed(0),
  money: fixed(2),
  gain: fixed(2, { signDisplay: "exceptZero" }),
  share: fixed(2, { style: "percent" }),
  return: fixed(2, { style: "percent", signDisplay: "exceptZero" }),
  basisPoints: (share) => spell.tenths(10_000 * share),
  tenths: fixed(1, { signDisplay: "exceptZero" }),
  // A decision keeps six decimals, so these two lose nothing.
  weight: spelling({ style: "percent", minimumFractionDigits: 2, maximumFractionDigits: 4 }),
  score: spelling({ maximumFractionDigits: 6 }),
};
const counted = (number, noun) => `${spell.count(number)} ${noun}${number === 1 ? "" : "s"}`;
// A figure to read, with its unrounded value for machines.
const figure = (unit, value) =>
  Number.isFinite(value) ? withAttributes(make("data", spell[unit](value)), { value }) : "n/a";

// A list is as src/run/replay/allowance.rs abridges it.
const size = (list) => list.shown.length + list.left_out;
const leftOut = (list, noun) =>
  list.left_out > 0 && make("p.remark", `${counted(list.left_out, `more ${noun}`)} left out of this page.`);
const listOf = (list, noun, draw) => [
  make("ol", list.shown.map((item) => make("li", draw(item)))),
  leftOut(list, noun),
];
const foldable = (summary, details, open = false) =>
  details
    ? Object.assign(make("details", make("summary", summary), details), { open })
    : make("div.unfoldable", summary);

// The address of a cell's day, as src/run/cells.rs writes it too.
const addressOf = ({ place, date }) => `#day-${place}-${date}`;
const dayAt = (address) => {
  const [, place, date] = /^#day-(\d+)-(\d{4}-\d\d-\d\d)$/.exec(address) ?? [];
  return date && { place, date };
};
const dayLink = (place, date) =>
  withAttributes(make("a", make("time", date)), { href: addressOf({ place, date }) });
