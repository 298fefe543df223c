// Folds symbols into cards, one for each folder of a column, and places the cards.

const maxCards = 7; // in a column, for each of the sure and the possible
const size = { card: 196, head: 26, row: 22, gap: 44, top: 38 };

const gradeOf = (node) => (node.unsure ? "possible" : node.column === 0 ? "resolved" : node.links?.[0].grade ?? "resolved");
const parentOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
const depthOf = (folder) => (folder ? folder.split("/").length : 0);

// Returns the nodes by folder. While there are too many, the smallest of the deepest joins its parent.
function byFolder(nodes) {
  const folders = Map.groupBy(nodes, (node) => parentOf(node.path));
  const merged = new Set();
  for (let depth = Math.max(...[...folders.keys()].map(depthOf)); depth > 0; depth--) {
    const deepest = [...folders].filter(([folder]) => depthOf(folder) === depth);
    for (const [folder, members] of deepest.sort((a, b) => a[1].length - b[1].length)) {
      if (folders.size <= maxCards) break;
      const parent = parentOf(folder);
      folders.delete(folder);
      folders.set(parent, (folders.get(parent) ?? []).concat(members));
      merged.add(parent);
    }
  }
  return [...folders].map(([folder, members]) => ({
    title: (folder || ".") + (merged.has(folder) ? "/…" : "/"),
    nodes: members.sort((a, b) => a.rank - b.rank),
  }));
}

// Returns the cards, and gives each node its own. What is only possible never shares one with the rest.
function makeCards(nodes) {
  const cards = [];
  for (const group of Map.groupBy(nodes, (node) => `${node.column} ${gradeOf(node) === "possible"}`).values()) {
    for (const card of byFolder(group)) {
      Object.assign(card, { key: String(cards.length), column: group[0].column, possible: gradeOf(group[0]) === "possible" });
      card.nodes.forEach((node) => (node.card = card));
      cards.push(card);
    }
  }
  return cards;
}

// Returns the links from the cards of one column to those of the next. Each card keeps only its
// heaviest of each grade. Longer links would crowd the page, and are drawn for the chosen symbol alone.
function bundle(cards, byID, columns) {
  const maxBundles = 2;
  return cards.flatMap((right) => {
    const before = columns[columns.indexOf(right.column) - 1];
    const links = right.nodes.flatMap((node) => node.links ?? []).filter((link) => byID.get(link.to).column === before);
    const bundles = [...Map.groupBy(links, (link) => `${byID.get(link.to).card.key} ${link.grade}`).values()]
      .map((same) => ({ left: byID.get(same[0].to).card, right, grade: same[0].grade, count: same.length }));
    bundles.sort((a, b) => b.count - a.count);
    return [...Map.groupBy(bundles, (b) => b.grade).values()].flatMap((same) => same.slice(0, maxBundles));
  });
}

// Gives each card, whose height is known, an x and a y. dagre orders a column so that few links
// cross, unless it is to stay ranked. The cards are then stacked from the top, where reading starts.
function place(cards, bundles, columns, ranked) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR" });
  columns.forEach((column) => graph.setNode(`column ${column}`, { width: 1, height: 1 }));
  for (const card of cards) {
    const at = columns.indexOf(card.column);
    graph.setNode(card.key, { width: size.card, height: card.height });
    if (at > 0) graph.setEdge(`column ${columns[at - 1]}`, card.key, { weight: 1 });
    if (at + 1 < columns.length) graph.setEdge(card.key, `column ${columns[at + 1]}`, { weight: 1 });
  }
  for (const { left, right, count } of bundles) {
    graph.setEdge(left.key, right.key, { weight: 1 + Math.ceil(Math.log2(count)) });
  }
  dagre.layout(graph);
  const bottoms = columns.map(() => size.top);
  const height = (card) => (ranked ? card.nodes[0].rank : graph.node(card.key).y);
  for (const card of cards.toSorted((a, b) => a.possible - b.possible || height(a) - height(b))) {
    const at = columns.indexOf(card.column);
    Object.assign(card, { x: at * (size.card + size.gap), y: bottoms[at] });
    bottoms[at] += card.height + 12;
  }
  return { width: columns.length * (size.card + size.gap) - size.gap, height: Math.max(...bottoms) };
}
