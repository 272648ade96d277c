// What the parts of a run's page share. Text enters the page only as text nodes.
const run = JSON.parse(document.getElementById("details").textContent);
const HUES = [165, 38, 215, 280, 95, 318, 190, 60, 248, 130]; // red is kept for errors
const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const some = (number, one, many = `${one}s`) => `${counted(number)} ${number === 1 ? one : many}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value, false, value === chosen)));
}

function typeChip(label) {
  const hue = HUES[Math.max(run.classes.indexOf(label) - 1, 0) % HUES.length];
  return html("bdi", { class: label === "O" ? "type outside" : "type", style: `--hue:${hue}` }, label);
}
