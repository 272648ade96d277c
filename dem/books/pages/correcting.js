// Showing the sentences for editor.js, ticking them, and saving.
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
const namesOf = (number) => states[number].names;

function rename(number, ...change) {
  setName(number, ...change);
  draw(number);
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

function drawProgress() {
  const checked = sentences.filter((_, number) => states[number].checked);
  const words = checked.reduce((total, { tokens }) => total + tokens.length, 0);
  byId("progress").value = `${checked.length} of ${sentences.length} checked, ${words.toLocaleString("en")} words`;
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

function saveAndReport() {
  const saved = save();
  const unticked = editedButUnticked().length;
  const report = [saved ? `Saved ${counted(saved, "ticked sentence")}.` : "Nothing was saved: tick a sentence first."];
  if (unticked) report.push(`${counted(unticked, "edited sentence")} ${unticked === 1 ? "is" : "are"} unticked, and not saved.`);
  byId("saved").hidden = false;
  byId("saved").firstElementChild.textContent = report.join(" ");
  byId("saved").lastElementChild.hidden = !unticked;
}

Object.assign(ACTIONS, {
  undo,
  tickAndGoOn: whenInView(() => wordsOf(active), tickAndGoOn),
  save: saveAndReport,
  showUnticked: () => goTo(editedButUnticked()[0]),
});
document.addEventListener("selected", drawProgress);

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
