// Draws the head and the cards, and takes the keys. Whatever comes from the data becomes a text node, never markup.

const $ = (id) => document.getElementById(id);
const page = JSON.parse($("data").textContent);
const nodes = (page.nodes ?? []).map((node, rank) => ({ ...node, rank, key: node.id.toLowerCase() }));
const byID = new Map(nodes.map((node) => [node.id, node]));
const cards = makeCards(nodes);
const columns = [...new Set(cards.map((card) => card.column))].sort((a, b) => a - b);
const bundles = bundle(cards, byID, columns);
const start = byID.get(page.chosen) ?? nodes.find((node) => node.column === 0);
const state = { chosen: start, words: [], found: [], left: [] }; // left holds the symbols that Left has come from
const firstRows = cards.length > 12 ? 4 : 12;

function element(tag, attributes, ...children) {
  const made = ["svg", "path"].includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value) made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const classes = (named) => Object.keys(named).filter((name) => named[name]).join(" ");
const nameOf = (node) => node.name || node.path.slice(node.path.lastIndexOf("/") + 1);
const endOf = (folder) => (folder.length > 24 ? "…" + folder.slice(folder.slice(0, -2).lastIndexOf("/")) : folder);
const matches = (node) => state.words.every((word) => node.key.includes(word));

// Returns a symbol, then each that it is reached through.
function wayBack(node) {
  const way = [];
  for (; node && !way.includes(node); node = node.column === 0 ? null : byID.get(node.links?.[0].to)) way.push(node);
  return way;
}

// Names a column, and counts some of its symbols. Those that are only possible are counted apart.
function heading(column, members) {
  const possible = members.filter((node) => gradeOf(node) === "possible").length;
  const counts = [members.length > possible && members.length - possible, possible && `${possible} possible`];
  return `${page.columns[column]} · ${counts.filter(Boolean).join(" + ")}`;
}

// A line that spans columns goes over the top of them, lest it seem to pass through their symbols.
function curve(from, to) {
  if (Math.abs(from.x - to.x) > size.card + size.gap) {
    const [left, right] = from.x < to.x ? [from, to] : [to, from];
    const [up, down, lane] = [left.x + size.card + size.gap / 2, right.x - size.gap / 2, size.top - 6];
    return `M${left.x + size.card},${left.y} H${up} V${lane} H${down} V${right.y} H${right.x}`;
  }
  const [x1, x2] = from.x < to.x ? [from.x + size.card, to.x] : [from.x, to.x + (from.x > to.x ? size.card : 0)];
  const middle = from.x === to.x ? x1 - size.gap / 2 : (x1 + x2) / 2;
  return `M${x1},${from.y} C${middle},${from.y} ${middle},${to.y} ${x2},${to.y}`;
}

function drawRow(node, way) {
  return (node.button = element("button", {
    class: classes({ symbol: true, [gradeOf(node)]: true, "on-way": way.includes(node), broken: node.broken }),
    title: node.id,
    "aria-current": node === state.chosen && "true",
    onclick: () => choose(node),
    onkeydown: (event) => move(event, node),
  }, element("span", {}, nameOf(node)), node.change && element("small", { "aria-hidden": "true" }, node.change)));
}

function drawCard(card, way) {
  const hidden = card.matching.length - card.rows.filter(matches).length;
  const unfold = () => {
    const next = card.matching.find((node) => !card.rows.includes(node));
    card.room = card.rows.length + 50;
    draw();
    next.button.focus();
  };
  return element("section", {
    class: classes({ card: true, home: card.column === 0, test: card.nodes[0].test, possible: card.possible }),
    style: `left:${card.x}px; top:${card.y}px; width:${size.card}px; height:${card.height}px`,
  },
  element("h3", { title: card.title },
    element("span", {}, (card.possible ? "possible: " : "") + endOf(card.title)),
    element("span", {}, String(card.matching.length))),
  ...card.rows.map((node) => drawRow(node, way)),
  hidden && element("button", { class: "more", onclick: unfold }, `${hidden} more`));
}

function draw() {
  const way = wayBack(state.chosen);
  for (const card of cards) {
    card.matching = card.nodes.filter(matches);
    const shown = new Set([...card.matching.slice(0, card.room ?? firstRows), ...way]);
    card.rows = card.nodes.filter((node) => shown.has(node));
    card.height = size.head + size.row * (card.rows.length + (card.matching.some((node) => !shown.has(node)) ? 1 : 0));
  }
  const { width, height } = cards.length ? place(cards, bundles, columns, page.ranked) : { width: 0, height: 0 };
  const head = (card) => ({ x: card.x, y: card.y + size.head / 2 });
  const row = (node) => ({ x: node.card.x, y: node.card.y + size.head + size.row * (node.card.rows.indexOf(node) + 0.5) });
  $("graph").style.cssText = `width:${width}px; height:${height}px`;
  $("graph").replaceChildren( // the lines first, so that they pass behind the cards
    element("svg", { "aria-hidden": "true" }, ...bundles.map(({ left, right, grade, count }) =>
      element("path", { class: grade, d: curve(head(left), head(right)), "stroke-width": 1 + Math.log10(count) }))),
    element("svg", { id: "way", "aria-hidden": "true" }, ...way.slice(1).map((to, i) =>
      element("path", { class: gradeOf(way[i]), d: curve(row(way[i]), row(to)) }))),
    ...columns.flatMap((column, at) => [
      element("h2", { style: `left:${at * (size.card + size.gap)}px` }, heading(column, nodes.filter((node) => node.column === column))),
      ...cards.filter((card) => card.column === column).sort((a, b) => a.y - b.y).map((card) => drawCard(card, way)),
    ]),
  );
}

function drawPanel({ title, alarm, warning, rows }) {
  const drawRow = ({ text, command, node }) => element("li", {},
    byID.has(node) ? element("button", { onclick: () => choose(byID.get(node)) }, text) : text,
    command && element("code", { tabindex: "0" }, command));
  return element("section", {},
    element("h2", { class: alarm && "broken" }, title),
    warning && element("p", { class: "warning" }, warning),
    rows && element("ul", {}, ...rows.map(drawRow)));
}

function show(node) {
  state.chosen = node;
  draw();
  drawDetail(node);
  const at = state.found.indexOf(node);
  if (at >= 0) $("matches").textContent = `${at + 1} of ${state.found.length}`;
  node.button.focus();
}

// Shows a symbol, and puts it in the address. Back passes over those that were only stepped through.
function choose(node, isStep = false) {
  if (node !== state.chosen) {
    const write = isStep && history.state?.isStep ? "replaceState" : "pushState";
    history[write]({ isStep }, "", "#" + encodeURIComponent(node.id));
  }
  show(node);
}

const addressed = () => nodes.find((node) => location.hash === "#" + encodeURIComponent(node.id));

// Up and Down go along a column. Left goes the way back, and Right undoes that, or else follows a link.
function move(event, node) {
  const rowsOf = (column) => cards.filter((card) => card.column === column).sort((a, b) => a.y - b.y).flatMap((card) => card.rows);
  const along = (by) => rowsOf(node.column)[rowsOf(node.column).indexOf(node) + by];
  const beside = (by) => rowsOf(columns[columns.indexOf(node.column) + by])[0];
  const follows = (other) => wayBack(other)[1] === node;
  const next = {
    ArrowUp: () => along(-1),
    ArrowDown: () => along(1),
    ArrowLeft: () => wayBack(node)[1] ?? beside(-1),
    ArrowRight: () => state.left.findLast(follows) ?? nodes.find(follows) ?? beside(1),
  }[event.key]?.();
  if (!next || event.altKey || event.metaKey) return; // with those, the browser goes back or forward
  if (event.key === "ArrowLeft") state.left.push(node);
  event.preventDefault();
  choose(next, true);
}

// Returns the symbols that match, with those first that have the very name.
function search(text) {
  const lower = text.toLowerCase();
  const fits = [
    (node) => node.id === text || nameOf(node) === text,
    (node) => node.name.endsWith("." + text),
    (node) => nameOf(node).toLowerCase() === lower,
    (node) => nameOf(node).toLowerCase().includes(lower),
    () => true,
  ];
  const distance = (node) => fits.findIndex((fit) => fit(node));
  return nodes.filter(matches).sort((a, b) => distance(a) - distance(b));
}

function chooseMatch(by) {
  const at = state.found.indexOf(state.chosen);
  if (state.found.length) choose(state.found.at(at < 0 ? Math.min(by, 0) : (at + by) % state.found.length), true);
}

$("search").oninput = () => {
  const text = $("search").value.trim();
  state.words = text.toLowerCase().split(/\s+/).filter(Boolean);
  state.found = text ? search(text) : [];
  $("matches").textContent = text ? `${state.found.length} found` : "";
  draw();
};
$("search").onkeydown = (event) => {
  if (event.key === "Enter" && state.found.length) {
    event.preventDefault();
    choose(state.found[0]);
  }
};
document.onkeydown = (event) => {
  const act = { "/": () => $("search").select(), n: () => chooseMatch(1), N: () => chooseMatch(-1) }[event.key];
  if (act && event.target !== $("search") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    act();
  }
};
window.onpopstate = () => start && show(addressed() ?? start);

const remarks = [...page.gaps.map((gap) => `Gap: ${gap}`), ...(page.notes ?? [])];
$("summary").textContent = page.summary;
$("panels").append(...(page.panels ?? []).map(drawPanel));
$("coverage").className = page.gaps.length ? "partial" : "";
$("coverage").open = !start; // then it is all that there is to read
$("coverage").append(
  element("summary", {}, page.coverage + (remarks.length ? ` Notes: ${remarks.length}` : "")),
  ...remarks.map((text) => element("p", {}, text)),
);
if (addressed()) {
  show(addressed());
} else {
  draw();
  if (start) drawDetail(start);
}
