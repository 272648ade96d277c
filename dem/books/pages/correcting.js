// Showing the sentences, and what the keys and the buttons do.
let active = 0; // the sentence
let anchor = null; // the word at which the selection began, or null if no word is selected
let cursor = null; // and that to which it reaches

function nameMark(label, ...children) {
  const mark = element("mark", { className: `name t${types.indexOf(label)}` }, ...children);
  Object.assign(mark.dataset, { label, type: typeNames[types.indexOf(label)] });
  return mark;
}

function card({ before, after, book, page }, number) {
  const tick = element("input", { type: "checkbox" });
  tick.addEventListener("change", () => {
    change(number, { checked: tick.checked });
    draw(number);
    activate(number);
  });
  const place = element("span", {}, `${number + 1}. `, element("bdi", {}, work.hasSeveralBooks ? book : ""), ` ${page}`);
  const head = element("div", { className: "key", dir: "ltr", lang: "en" }, place, element("label", {}, tick, " Checked"));
  const context = (text) => element("span", { className: "context" }, text);
  const text = element("p", {}, context(before), " ", element("span", { className: "words" }), " ", context(after));
  return element("section", { className: "sentence", tabIndex: -1 }, head, text);
}

const cards = sentences.map(card);
const wordsOf = (number) => cards[number].querySelectorAll(".word");
const footer = document.querySelector("footer");
const selection = () => (cursor === null ? [0, 0] : [Math.min(anchor, cursor), Math.max(anchor, cursor) + 1]);
const selectedWords = () => [...wordsOf(active)].slice(...selection());

// The name that the selection is in, if it touches just one.
function selectedName() {
  const touched = states[active].names.filter((name) => overlaps(name, ...selection()));
  return touched.length === 1 ? touched[0] : null;
}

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
      holder = line.appendChild(nameMark(name.label));
      holder.classList.toggle("doubtful", Boolean(name.doubtful) && !checked);
    }
    holder.append(element("span", { className: "word" }, token));
  });
  cards[number].classList.toggle("checked", checked);
  cards[number].querySelector("input").checked = checked;
  byId("saved").hidden = true;
  cards[number].dispatchEvent(new Event("drawn"));
}

function drawSelection() {
  for (const word of document.querySelectorAll(".selected")) word.classList.remove("selected");
  for (const word of selectedWords()) word.classList.add("selected");
}

function drawProgress() {
  const checked = sentences.filter((_, number) => states[number].checked);
  const words = checked.reduce((total, { tokens }) => total + tokens.length, 0);
  byId("progress").value = `${checked.length} of ${sentences.length} checked, ${words.toLocaleString("en")} words`;
}

// Without `from`, the sentence alone.
function select(number, from = null, to = from) {
  const last = sentences[number].tokens.length - 1;
  const inside = (position) => (position === null ? null : Math.max(0, Math.min(position, last)));
  cards[active].classList.remove("active");
  [active, anchor, cursor] = [number, inside(from), inside(to)];
  cards[active].classList.add("active");
  if (!cards[active].contains(document.activeElement)) cards[active].focus({ preventScroll: true });
  drawSelection();
  drawProgress();
}

const activate = (number) => (number === active ? select(active, anchor, cursor) : select(number));

function bringIntoView(node) {
  document.documentElement.style.setProperty("--footer", `${footer.offsetHeight}px`);
  node.scrollIntoView({ block: "nearest" });
}

function showSelection() {
  bringIntoView(cards[active]);
  bringIntoView(wordsOf(active)[cursor ?? 0]);
}

function isInView(word) {
  const { top, height } = word.getBoundingClientRect();
  const middle = top + height / 2;
  return document.querySelector("header").offsetHeight < middle && middle < footer.getBoundingClientRect().top;
}

// Nothing is changed unseen: if its words have been scrolled away, an action only brings them back.
function whenInView(wordsToSee, action) {
  return () => {
    const words = [...wordsToSee()];
    if (words.some(isInView)) action();
    else if (words.length) showSelection();
  };
}

function goTo(number, word = 0) {
  if (number in sentences) select(number, word);
  showSelection();
}

// One selected word stands for the name that it is in.
function label(type) {
  const name = anchor === cursor && selectedName();
  const [start, end] = name ? [name.start, name.end] : selection();
  setName(active, start, end, type);
  draw(active);
  select(active, end - 1);
}

function moveEdge(startBy, endBy) {
  const name = selectedName();
  if (!name) return;
  const [start, end] = [name.start + startBy, name.end + endBy];
  if (start < 0 || start >= end || end > sentences[active].tokens.length) return;
  setName(active, start, end, name.label, name);
  draw(active);
  select(active, startBy ? start : end - 1);
}

function undo() {
  if (!undoable.length) return;
  const [number, state] = undoable.pop();
  keep(number, state);
  draw(number);
  goTo(number, number === active ? cursor : 0);
}

function tickAndGoOn() {
  if (!states[active].checked) change(active, { checked: true });
  draw(active);
  activate(active);
  goTo(active + 1);
}

function moveCursor(step, extend) {
  if (cursor === null) select(active, 0);
  else select(active, extend ? anchor : cursor + step, cursor + step);
  bringIntoView(wordsOf(active)[cursor]);
}

function saveAndReport() {
  const saved = save();
  const unticked = editedButUnticked().length;
  const report = [saved ? `Saved ${counted(saved, "ticked sentence")}.` : "Nothing was saved: tick a sentence first."];
  if (unticked) report.push(`${counted(unticked, "edited sentence")} ${unticked === 1 ? "is" : "are"} unticked, and not saved.`);
  byId("saved").hidden = false;
  byId("saved").firstElementChild.textContent = report.join(" ");
  byId("saved").lastElementChild.hidden = !unticked;
}

const onSelection = (action) => whenInView(selectedWords, action);
const ACTIONS = {
  ...Object.fromEntries(types.map((type, number) => [`type${number}`, onSelection(() => label(type))])),
  remove: onSelection(() => label(null)),
  growStart: onSelection(() => moveEdge(-1, 0)),
  shrinkStart: onSelection(() => moveEdge(1, 0)),
  growEnd: onSelection(() => moveEdge(0, 1)),
  shrinkEnd: onSelection(() => moveEdge(0, -1)),
  undo,
  tickAndGoOn: whenInView(() => wordsOf(active), tickAndGoOn),
  save: saveAndReport,
  showUnticked: () => goTo(editedButUnticked()[0]),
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
  Enter: (event) => event.repeat || ACTIONS.tickAndGoOn(), // a key that is held down ticks one sentence
  ArrowRight: (event) => moveCursor(forwards, event.shiftKey),
  ArrowLeft: (event) => moveCursor(-forwards, event.shiftKey),
  ArrowDown: () => goTo(active + 1),
  ArrowUp: () => goTo(active - 1),
};

// Without Num Lock, the number pad's keys are arrows and the like.
function keyName({ code, key }) {
  if (!code.startsWith("Numpad")) return code;
  return key.length > 1 ? key : code.replace("Numpad", "Digit");
}

document.addEventListener("keydown", (event) => {
  const name = keyName(event);
  const action = event.ctrlKey || event.metaKey ? { KeyS: ACTIONS.save, KeyZ: undo }[name] : KEYS[name];
  if (!action || event.altKey || (name === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  action(event);
});

document.addEventListener("click", ({ target, detail }) => {
  const action = ACTIONS[target.closest("button")?.dataset.action];
  if (!action) return;
  action();
  if (detail) activate(active); // so that Enter ticks, and doesn't press the clicked button again
});

// Tab reaches other sentences.
document.addEventListener("focusin", ({ target }) => {
  const number = cards.indexOf(target.closest(".sentence"));
  if (number >= 0 && number !== active) select(number);
});

// The same page may be open in another tab.
addEventListener("storage", ({ key }) => {
  const number = sentences.findIndex((_, other) => keyOf(other) === key);
  if (number < 0) return;
  states[number] = firstState(number);
  undoable = undoable.filter(([changed]) => changed !== number); // undoing would lose the other tab's work
  draw(number);
  drawSelection();
  drawProgress();
});

document.querySelector("main").append(...cards);
cards.forEach((_, number) => draw(number));
history.scrollRestoration = "manual";
goTo(Math.max(0, states.findIndex(({ checked }) => !checked)));
