"use strict";
const PAGE_SIZE = 50;
const WORD_GAP = 12;
const ROW_HEIGHT = 64;
const LEVEL_HEIGHT = 32;
const MARGIN = 56;
const ALL = "", ANY_RULE = "* any", NO_RULE = "* none";

const byId = (id) => document.getElementById(id);
const [packName, rules] = JSON.parse(byId("pack").textContent);
const sentences = JSON.parse(byId("sentences").textContent);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 15px system-ui, sans-serif";

function add(parent, name, attributes = {}, text = "") {
  const isDrawing = name === "svg" || parent instanceof SVGElement;
  const child = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
  child.textContent = text;
  parent.append(child);
  return child;
}

// The centre of each text when set in a row, and where the row ends.
function layOut(texts, start) {
  let end = start;
  const centres = texts.map((choices) => {
    const width = Math.max(...[choices].flat().map((text) => ruler.measureText(text).width));
    end += width + WORD_GAP;
    return end - WORD_GAP - width / 2;
  });
  return { centres, end };
}

function drawWords(card, sentence) {
  const fates = new Map(sentence.result.map(([position, , fate]) => [position, fate]));
  const rows = [["before", sentence.words.map((word, i) => [word, fates.get(i) ?? "deleted"])]];
  if (sentence.steps.length) rows.push(["after", sentence.result.map(([, ...rest]) => rest)]);
  if (sentence.target) rows.push(["target", sentence.target.map((word) => [word, "target"])]);
  const layouts = rows.map(([, words]) => layOut(words.map(([word]) => word), MARGIN));
  const svg = add(add(card, "div", { class: "scroll" }), "svg", {
    width: Math.max(...layouts.map((layout) => layout.end)),
    height: (rows.length - 1) * ROW_HEIGHT + 30,
  });
  const join = (row, from, to, kind) => {
    const [x1, x2] = [layouts[row].centres[from], layouts[row + 1].centres[to]];
    const [y1, y2] = [row * ROW_HEIGHT + 27, (row + 1) * ROW_HEIGHT + 5];
    const middle = (y1 + y2) / 2;
    add(svg, "path", { class: kind, d: `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}` });
  };
  sentence.result.forEach(([position, , fate], place) => {
    if (position >= 0 && sentence.steps.length) join(0, position, place, fate);
    for (const [source, target] of sentence.links ?? []) {
      if (source === position) join(rows.length - 2, place, target, "target");
    }
  });
  rows.forEach(([name, words], row) => {
    const y = row * ROW_HEIGHT + 20;
    add(svg, "text", { class: "row", x: 0, y }, name);
    words.forEach(([word, kind], i) => {
      add(svg, "text", { class: kind, x: layouts[row].centres[i], y }, word);
    });
  });
}

// The tree comes as events: [label, null] opens, [tag, word] is a leaf, [null, null] closes.
function drawTree(parent, events) {
  const { centres, end } = layOut(events.filter(([, word]) => word), WORD_GAP);
  const open = [{ children: [] }], nodes = [];
  let leaves = 0;
  for (const [label, word] of events) {
    if (label && !word) {
      open.push({ label, children: [] });
      continue;
    }
    const node = word ? { label, word, children: [], x: centres[leaves++], height: 0 } : open.pop();
    if (!word) {
      node.x = (node.children[0].x + node.children.at(-1).x) / 2;
      node.height = 1 + Math.max(...node.children.map((child) => child.height));
    }
    open.at(-1).children.push(node);
    nodes.push(node);
  }
  const top = nodes.at(-1).height;
  const yOf = (node) => (top - node.height) * LEVEL_HEIGHT + 16;
  const svg = add(add(parent, "div", { class: "scroll" }), "svg", {
    class: "tree", width: end, height: top * LEVEL_HEIGHT + 44,
  });
  for (const node of nodes) {
    const y = yOf(node);
    add(svg, "text", { class: "label", x: node.x, y }, node.label);
    if (node.word) add(svg, "text", { x: node.x, y: y + 20 }, node.word);
    for (const child of node.children) {
      add(svg, "path", { d: `M${node.x} ${y + 4}V${y + 11}H${child.x}V${yOf(child) - 12}` });
    }
  }
}

function drawCard(sentence) {
  const card = add(byId("list"), "article");
  add(card, "h2", {}, `Sentence ${sentence.number}`);
  drawWords(card, sentence);
  const table = add(card, "table");
  for (const [rule, words] of sentence.steps) {
    const row = add(table, "tr");
    add(row, "th", { title: rules.find(({ name }) => name === rule)?.comment ?? "" }, rule);
    const cell = add(row, "td");
    for (const [word, fate] of words) {
      add(cell, "span", { class: fate }, word);
      cell.append(" ");
    }
  }
  if (sentence.excuse) {
    add(card, "p", { class: "note" }, `Kept in its own order: ${sentence.excuse}.`);
  } else if (sentence.tree.length) {
    const details = add(card, "details");
    add(details, "summary", {}, "Tree");
    details.addEventListener("toggle", () => drawTree(details, sentence.tree), { once: true });
  }
}

function passes(sentence, choice) {
  if (choice === ALL) return true;
  if (choice === NO_RULE) return !sentence.steps.length;
  return sentence.steps.some(([rule]) => choice === ANY_RULE || rule === choice);
}

let chosen = [];

function showMore() {
  const shown = byId("list").childElementCount;
  chosen.slice(shown, shown + PAGE_SIZE).forEach(drawCard);
  byId("more").hidden = shown + PAGE_SIZE >= chosen.length;
}

function filter() {
  const [choice, words] = [byId("rule").value, byId("search").value.trim().toLowerCase()];
  chosen = sentences.filter((sentence) =>
    passes(sentence, choice) && sentence.words.join(" ").toLowerCase().includes(words));
  byId("count").textContent = `${chosen.length} of ${sentences.length} sentences`;
  byId("list").replaceChildren();
  showMore();
}

byId("name").textContent = packName;
const choices = [[ALL, "all sentences"], [ANY_RULE, "any rule fired"], [NO_RULE, "no rule fired"]];
for (const [value, label] of [...choices, ...rules.map(({ name }) => [name, name])]) {
  const count = sentences.filter((sentence) => passes(sentence, value)).length;
  add(byId("rule"), "option", { value }, `${label} (${count})`);
}
byId("rule").addEventListener("change", filter);
byId("search").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
