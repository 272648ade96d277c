// Selecting words, and what the keys and the buttons do to their names.
//
// The page gives `types`; `cards`, each an element with words; `namesOf(card)`, where `start` and `end` count words; and
// `rename(card, start, end, label, replaced)`, which may take time. It adds undo to ACTIONS, and tickAndGoOn or its own KEYS.Enter.
let active = 0; // the card
let anchor = null; // the word at which the selection began, or null if no word is selected
let cursor = null; // and that to which it reaches
let lastAction = Promise.resolve();

const footer = document.querySelector("footer");
const cardOf = (node) => cards.findIndex((card) => card.contains(node));
const wordsOf = (number) => cards[number].querySelectorAll(".word");
const overlaps = (name, start, end) => name.start < end && start < name.end;
const selection = () => (cursor === null ? [0, 0] : [Math.min(anchor, cursor), Math.max(anchor, cursor) + 1]);
const selectedWords = () => [...wordsOf(active)].slice(...selection());

// Keys that are pressed while a correction is being saved wait for it.
const inTurn = (action) => (lastAction = lastAction.then(action).catch(reportError));

// The name that the selection is in, if it touches just one.
function selectedName() {
  const touched = namesOf(active).filter((name) => overlaps(name, ...selection()));
  return touched.length === 1 ? touched[0] : null;
}

function drawSelection() {
  for (const word of document.querySelectorAll(".selected")) word.classList.remove("selected");
  for (const word of selectedWords()) word.classList.add("selected");
}

// Without `from`, the card alone.
function select(number, from = null, to = from) {
  const last = wordsOf(number).length - 1;
  const inside = (position) => (position === null ? null : Math.max(0, Math.min(position, last)));
  cards[active]?.classList.remove("active");
  [active, anchor, cursor] = [number, inside(from), inside(to)];
  cards[active].classList.add("active");
  if (!cards[active].contains(document.activeElement)) cards[active].focus({ preventScroll: true });
  drawSelection();
  document.dispatchEvent(new Event("selected"));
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
    if (words.some(isInView)) return action();
    if (words.length) showSelection();
  };
}

function goTo(number, word = 0) {
  if (number in cards) select(number, word);
  showSelection();
}

// One selected word stands for the name that it is in.
async function label(type) {
  const name = anchor === cursor && selectedName();
  const [number, start, end] = [active, ...(name ? [name.start, name.end] : selection())];
  await rename(number, start, end, type);
  select(number, end - 1);
}

async function moveEdge(startBy, endBy) {
  const [number, name] = [active, selectedName()];
  if (!name) return;
  const [start, end] = [name.start + startBy, name.end + endBy];
  if (start < 0 || start >= end || end > wordsOf(number).length) return;
  await rename(number, start, end, name.label, name);
  select(number, startBy ? start : end - 1);
}

function moveCursor(step, extend) {
  if (cursor === null) select(active, 0);
  else select(active, extend ? anchor : cursor + step, cursor + step);
  bringIntoView(wordsOf(active)[cursor]);
}

const onSelection = (action) => whenInView(selectedWords, action);
const ACTIONS = {
  ...Object.fromEntries(types.map((type, number) => [`type${number}`, onSelection(() => label(type))])),
  remove: onSelection(() => label(null)),
  growStart: onSelection(() => moveEdge(-1, 0)),
  shrinkStart: onSelection(() => moveEdge(1, 0)),
  growEnd: onSelection(() => moveEdge(0, 1)),
  shrinkEnd: onSelection(() => moveEdge(0, -1)),
};

// By the key's place, so that an Arabic keyboard works too.
const forwards = () => (getComputedStyle(cards[0]).direction === "rtl" ? -1 : 1);
const KEYS = {
  ...Object.fromEntries(types.map((_, number) => [`Digit${number + 1}`, ACTIONS[`type${number}`]])),
  Digit0: ACTIONS.remove,
  Delete: ACTIONS.remove,
  Backspace: ACTIONS.remove,
  KeyA: ACTIONS.growStart,
  KeyS: ACTIONS.shrinkStart,
  KeyD: ACTIONS.growEnd,
  KeyF: ACTIONS.shrinkEnd,
  KeyZ: () => ACTIONS.undo(),
  Enter: (event) => event.repeat || ACTIONS.tickAndGoOn(), // a key that is held down ticks only once
  ArrowRight: (event) => moveCursor(forwards(), event.shiftKey),
  ArrowLeft: (event) => moveCursor(-forwards(), event.shiftKey),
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
  const action = event.ctrlKey || event.metaKey ? { KeyS: ACTIONS.save, KeyZ: ACTIONS.undo }[name] : KEYS[name];
  const isItsOwn = isTyping(event) || (name === "Enter" && event.target.matches("button, a, summary"));
  if (!action || event.altKey || isItsOwn) return;
  event.preventDefault();
  inTurn(() => action(event));
});

document.addEventListener("click", ({ target, detail }) => {
  const action = ACTIONS[target.closest("button")?.dataset.action];
  if (!action) return;
  inTurn(action);
  if (detail) activate(active); // so that Enter ticks, and doesn't press the clicked button again
});

// Tab reaches other cards.
document.addEventListener("focusin", ({ target }) => {
  const number = cardOf(target);
  if (number >= 0 && number !== active) select(number);
});
