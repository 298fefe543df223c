// Draws the pane of the chosen symbol.

function drawSite({ path, line, first, last }) {
  const lines = Array.from({ length: last - first + 1 }, (_, i) => page.code[path][first + i]);
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.length - text.trimStart().length));
  return element("figure", {}, element("figcaption", {}, `${path}:${line}`), lines.length && element("pre", {}, ...lines.map((text, i) =>
    element(first + i === line ? "mark" : "span", { "data-line": first + i }, text.slice(indent)))));
}

function drawDiff({ path, diff }) {
  const tags = { "+": "ins", "-": "del", "@": "em" };
  return element("figure", {}, element("figcaption", {}, path),
    element("pre", { class: "diff" }, ...diff.map((line) => element(tags[line[0]] ?? "span", {}, line))));
}

// Draws a link under the name of the symbol at one of its ends.
function drawLink(link, maxSites, to = byID.get(link.to)) {
  const sites = link.sites ?? [];
  const more = (link.more ?? 0) + Math.max(sites.length - maxSites, 0);
  return element("section", { class: link.grade },
    element("button", { title: to.id, onclick: () => choose(to) }, nameOf(to)),
    element("p", {}, [[link.grade, link.reason].join(" ").trim(), link.remark].filter(Boolean).join(" · ")),
    ...sites.slice(0, maxSites).map(drawSite),
    maxSites && more && element("p", {}, `and ${more} more`));
}

// Draws the symbols that are reached from one, by column. The first few of each have their code.
function drawOnward(node) {
  const [maxQuoted, maxNamed] = [10, 100];
  const linkOf = (other) => other.links?.find((link) => link.to === node.id);
  const onward = nodes.filter(linkOf).sort((a, b) => a.column - b.column);
  return [...Map.groupBy(onward, (other) => other.column)].flatMap(([column, members]) => [
    element("h3", {}, heading(column, members)),
    ...members.slice(0, maxNamed).map((other, i) => drawLink(linkOf(other), i < maxQuoted ? 1 : 0, other)),
    members.length > maxNamed && element("p", {}, `and ${members.length - maxNamed} more in the column`),
  ]);
}

function drawDetail(node) {
  const further = wayBack(node).slice(1, -1).map((on) => drawLink(on.links[0], 1));
  $("detail").replaceChildren(...[
    element("h2", { class: node.broken && "broken" }, nameOf(node)),
    element("p", {}, node.change ? `changed: ${node.change}` : node.label),
    node.diff ? drawDiff(node) : node.declared ? drawSite(node.declared) : element("p", {}, node.path),
    node.links && element("h3", {}, "Reached from"),
    ...(node.links ?? []).map((link) => drawLink(link, Infinity)),
    further.length && element("h3", {}, "The way back"),
    ...further,
    ...drawOnward(node),
  ].filter(Boolean));
  $("detail").scrollTo(0, 0);
}
