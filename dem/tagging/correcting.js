// Showing the sentences, and what the keys, the buttons and the pointer do. Text enters only as text nodes.
let active = 0; // the sentence
let anchor = 0; // the word at which the selection began
let cursor = 0; // and that to which it reaches

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function card({ before, after, book, page }, number) {
  const tick = element("input", { type: "checkbox" });
  tick.addEventListener("change", () => {
    change(number, { checked: tick.checked });
    select(number, 0);
  });
  const place = element("span", {}, `${number + 1}. `, element("bdi", {}, work.hasSeveralBooks ? book : ""), ` ${page}`);
  const head = element("div", { className: "key", dir: "ltr", lang: "en" }, place, element("label", {}, tick, " Checked"));
  const context = (text) => element("span", { className: "context" }, text);
  const text = element("p", {}, context(before), " ", element("span", { className: "words" }), " ", context(after));
  return element("section", { className: "sentence", tabIndex: -1 }, head, text);
}

const cards = sentences.map(card);
const wordsOf = (number) => cards[number].querySelectorAll(".word");
const selection = () => [Math.min(anchor, cursor), Math.max(anchor, cursor) + 1];
const nameAtCursor = () => states[active].names.find((name) => overlaps(name, cursor, cursor + 1));

function draw(number) {
  const { tokens, gaps } = sentences[number];
  const { names, checked } = states[number];
  const line = cards[number].querySelector(".words");
  line.replaceChildren();
  let holder = line;
  tokens.forEach((token, position) => {
    if (names.some((name) => name.end === position)) holder = line;
    holder.append(gaps[position]);
    const name = names.find(({ start }) => start === position);
    if (name) {
      const doubt = name.doubtful && !checked ? " doubtful" : "";
      holder = line.appendChild(element("mark", { className: `name t${types.indexOf(name.label)}${doubt}` }));
      holder.dataset.label = name.label;
    }
    holder.append(element("span", { className: "word" }, token));
  });
  cards[number].classList.toggle("checked", checked);
  cards[number].querySelector("input").checked = checked;
}

function drawSelection() {
  const [start, end] = selection();
  wordsOf(active).forEach((word, position) => word.classList.toggle("selected", start <= position && position < end));
}

function drawProgress() {
  const checked = sentences.filter((_, number) => states[number].checked);
  const words = checked.reduce((total, { tokens }) => total + tokens.length, 0);
  byId("progress").value = `${checked.length} of ${sentences.length} checked, ${words.toLocaleString("en")} words`;
  byId("save").disabled = !checked.length;
}

function select(number, from, to = from) {
  const inside = (position) => Math.max(0, Math.min(position, sentences[number].tokens.length - 1));
  cards[active].classList.remove("active");
  draw(active);
  [active, anchor, cursor] = [number, inside(from), inside(to)];
  cards[active].classList.add("active");
  cards[active].focus({ preventScroll: true });
  draw(active);
  drawSelection();
  drawProgress();
}

function goTo(number, word = 0) {
  if (!(number in sentences)) return select(active, anchor, cursor);
  select(number, word);
  cards[number].scrollIntoView({ block: "nearest" });
  wordsOf(number)[cursor].scrollIntoView({ block: "nearest" });
}

// One selected word stands for the name that it is in.
function label(type) {
  const name = anchor === cursor && nameAtCursor();
  const [start, end] = name ? [name.start, name.end] : selection();
  setName(active, start, end, type);
  select(active, end - 1);
}

function moveEdge(startBy, endBy) {
  const name = nameAtCursor();
  if (!name) return;
  const [start, end] = [name.start + startBy, name.end + endBy];
  if (start < 0 || start >= end || end > sentences[active].tokens.length) return;
  setName(active, start, end, name.label, name);
  select(active, startBy ? start : end - 1);
}

function undo() {
  if (!undoable.length) return;
  const [number, state] = undoable.pop();
  keep(number, state);
  goTo(number, number === active ? cursor : 0);
}

function tickAndGoOn() {
  if (!states[active].checked) change(active, { checked: true });
  goTo(active + 1);
}

function moveCursor(step, extend) {
  select(active, extend ? anchor : cursor + step, cursor + step);
  wordsOf(active)[cursor].scrollIntoView({ block: "nearest" });
}

const ACTIONS = {
  ...Object.fromEntries(types.map((type, number) => [`type${number}`, () => label(type)])),
  remove: () => label(null),
  growStart: () => moveEdge(-1, 0),
  shrinkStart: () => moveEdge(1, 0),
  growEnd: () => moveEdge(0, 1),
  shrinkEnd: () => moveEdge(0, -1),
  undo,
  tickAndGoOn,
};

// By the key's place, so that an Arabic keyboard works too.
const forwards = document.dir === "rtl" ? -1 : 1;
const KEYS = {
  ...Object.fromEntries(types.map((_, number) => [`Digit${number + 1}`, ACTIONS[`type${number}`]])),
  Digit0: ACTIONS.remove,
  Delete: ACTIONS.remove,
  Backspace: ACTIONS.remove,
  KeyA: ACTIONS.growStart,
  KeyS: ACTIONS.shrinkStart,
  KeyD: ACTIONS.growEnd,
  KeyF: ACTIONS.shrinkEnd,
  KeyZ: undo,
  Enter: tickAndGoOn,
  ArrowRight: (event) => moveCursor(forwards, event.shiftKey),
  ArrowLeft: (event) => moveCursor(-forwards, event.shiftKey),
  ArrowDown: () => goTo(active + 1),
  ArrowUp: () => goTo(active - 1),
};

document.addEventListener("keydown", (event) => {
  const code = event.code.replace("NumpadEnter", "Enter").replace("Numpad", "Digit");
  const action = event.ctrlKey || event.metaKey ? { KeyS: save, KeyZ: undo }[code] : KEYS[code];
  if (!action || event.altKey || (code === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  action(event);
});

// The sentence and the word under the pointer.
function pointedAt({ clientX, clientY }) {
  const word = document.elementFromPoint(clientX, clientY)?.closest(".word");
  if (!word) return [];
  const number = cards.indexOf(word.closest(".sentence"));
  return [number, [...wordsOf(number)].indexOf(word)];
}

let isDragging = false;
document.addEventListener("pointerdown", (event) => {
  const [number, word] = pointedAt(event);
  isDragging = word !== undefined && event.button === 0;
  if (isDragging) select(number, event.shiftKey && number === active ? anchor : word, word);
});
document.addEventListener("pointermove", (event) => {
  const [number, word] = isDragging && event.buttons ? pointedAt(event) : [];
  if (number !== active) return;
  cursor = word;
  drawSelection();
});

document.querySelector("footer").addEventListener("click", ({ target }) => {
  ACTIONS[target.closest("button")?.dataset.action]?.();
});
byId("save").addEventListener("click", save);

// The same page may be open in another tab.
addEventListener("storage", ({ key }) => {
  const number = sentences.findIndex((_, other) => keyOf(other) === key);
  if (number < 0) return;
  states[number] = firstState(number);
  draw(number);
  drawSelection();
  drawProgress();
});

document.querySelector("main").append(...cards);
cards.forEach((_, number) => draw(number));
history.scrollRestoration = "manual";
goTo(Math.max(0, states.findIndex(({ checked }) => !checked)));
