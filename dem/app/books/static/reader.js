// The reader's own keys, and what stands beside the text.
const help = [...byId("about").children];
let described = null; // the address of the card that is shown
let drawnMap = "";

const cardAddress = () => selectedName() && `${addresses.card}?at=${selectedName().mark.id.slice(1)}`;

async function describe() {
  const address = cardAddress();
  if (address === described) return;
  described = address;
  const answer = address && (await app.get(address).catch(() => null));
  if (address !== described) return;
  if (answer) byId("about").innerHTML = answer.html;
  else byId("about").replaceChildren(...help);
}

async function drawMap() {
  const { html } = await app.get(`${addresses.part}/map`).catch(() => ({ html: drawnMap }));
  if (html === drawnMap) return;
  byId("places").lastElementChild.innerHTML = drawnMap = html;
  byId("places").hidden = !html;
  if (html) liveMap(byId("places").querySelector(".map"));
}

// #at120 selects the name at that offset, and #to120 only scrolls there.
function followAddress(hash = location.hash) {
  const [, how, offset] = hash.match(/^#(at|to)(\d+)$/) ?? [];
  const word = how && [...byId("text").querySelectorAll(".word")].find((one) => Number(one.dataset.end) > offset);
  if (!word) return;
  const number = cardOf(word);
  const position = [...wordsOf(number)].indexOf(word);
  const name = namesOf(number).find((one) => one.start === position);
  if (how === "at") select(number, position, name ? name.end - 1 : position);
  if (!isInView(word)) word.scrollIntoView({ block: "center" });
}

async function toDoubtful(isBack) {
  const here = Number((selectedName()?.mark.firstElementChild ?? selectedWords()[0])?.dataset.start ?? wordsOf(0)[0].dataset.start - 1);
  const answer = await app.get(`${addresses.doubtful}&at=${here}${isBack ? "&back" : ""}`).catch((error) => app.say(error.message));
  if (!answer) return;
  const next = new URL(answer.go, location.href);
  if (next.pathname === location.pathname) followAddress(next.hash);
  else await leave(next);
}

// Keys that are still waiting were meant for the next page, so they never run here.
function leave(address) {
  if (!address) return;
  location.assign(address);
  return new Promise((done) => addEventListener("pageshow", done, { once: true }));
}

async function confirmName() {
  const name = selectedName();
  if (name && (await rename(active, name.start, name.end, name.label))) await toDoubtful(false);
}

async function undo(lines) {
  const answer = await send(addresses.undo, { line: lines });
  if (!answer) return;
  done.set(done.get().filter((line) => line !== answer.undone));
  undone.set([...undone.get(), answer.undone]);
  if (answer.undone === tick?.line) byId("ticked").hidden = true;
  await showAnew();
}

async function redo() {
  const lines = undone.get();
  if (!lines.length) return app.say("There is nothing to redo in this tab.");
  undone.set(lines.slice(0, -1));
  if (await send(addresses.redo, { line: lines.at(-1) })) await showAnew();
}

// Checked text teaches the model, so the next page says what was ticked.
const lastTick = ofTab("tick", null);
let tick = null;

function showTick() {
  tick = lastTick.get();
  lastTick.set(null);
  if (!tick) return;
  byId("ticked").firstElementChild.textContent = `Part ${tick.part} is ticked as checked, so the model can be taught with it.`;
  byId("ticked").hidden = false;
  bringIntoView(byId("ticked"));
}

async function tickAndGoOn() {
  const answer = await send(`${addresses.part}/check`);
  if (!answer) return;
  if (answer.line) lastTick.set({ line: answer.line, part: addresses.part.match(/\d+$/)[0] });
  if (byId("next")) await leave(byId("next").href);
  else showTick();
}

Object.assign(ACTIONS, {
  confirm: onSelection(confirmName),
  nextDoubtful: () => toDoubtful(false),
  undo: (event) => (event?.shiftKey ? redo() : undo(done.get())),
  help: () => byId("keys").showModal(),
  open: () => selectedName() && leave(`${addresses.part.replace(/\d+$/, "")}name/${selectedName().mark.id.slice(1)}`),
});

Object.assign(KEYS, {
  KeyY: (event) => event.repeat || ACTIONS.confirm(),
  KeyN: ACTIONS.nextDoubtful,
  KeyP: () => toDoubtful(true),
  KeyL: () => byId("all").click(),
  KeyZ: ACTIONS.undo,
  KeyI: ACTIONS.open,
  Enter: ACTIONS.open,
  KeyT: () => document.querySelector(".tabs a").focus(),
  BracketLeft: () => leave(byId("previous")?.href),
  BracketRight: () => leave(byId("next")?.href),
  Escape: () => select(active),
});

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.repeat) return;
  const isTick = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (!isTick && !["?", "؟"].includes(event.key)) return;
  event.preventDefault();
  inTurn(isTick ? tickAndGoOn : ACTIONS.help);
});
// No key corrects the text behind the dialog, which keeps the focus for a moment after it has closed.
byId("keys").addEventListener("keydown", (event) => byId("keys").open && event.stopPropagation());
byId("ticked").lastElementChild.addEventListener("click", () => inTurn(() => undo([tick.line])));

byId("checked").addEventListener("click", (event) => {
  const fields = event.target.checked ? {} : { no: "" };
  event.preventDefault(); // until it has been saved
  inTurn(() => send(`${addresses.part}/check`, fields));
});

// On a phone the buttons would cover a word that is tapped near the foot of the window.
byId("text").addEventListener("click", ({ target }) => target.matches(".word") && keepAbove(footer, target));
document.addEventListener("selected", describe);
document.addEventListener("shown", () => {
  described = undefined;
  describe();
  drawMap();
});
document.addEventListener("outdated", (event) => {
  event.preventDefault();
  inTurn(showAnew);
});
addEventListener("hashchange", () => followAddress());
new ResizeObserver(() => document.documentElement.style.setProperty("--footer", `${footer.offsetHeight}px`)).observe(footer);
addEventListener("pageshow", () => app.post(`${addresses.part}/bookmark`).catch(() => null));
showTick();
followAddress();
drawMap();
