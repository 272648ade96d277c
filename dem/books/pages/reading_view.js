// The panels beside the text, and the card of the chosen name.
const isWide = matchMedia("(min-width: 60rem)");
const tabs = [...document.querySelectorAll("nav a")];
let current = null; // a mark
let tabStop = null; // the one mark that Tab reaches, so that it can also leave the text

function makeTabStop(mark) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = mark;
  if (mark) mark.tabIndex = 0;
}

function openPanel(id) {
  for (const tab of tabs) {
    const isOpen = tab.hash === `#${id}`;
    tab.setAttribute("aria-expanded", isOpen);
    document.querySelector(tab.hash)?.classList.toggle("open", isOpen);
  }
}

// Where the panel would cover the text, it makes way.
const fitPanel = () => openPanel(isWide.matches ? (document.querySelector(".panel.open")?.id ?? "index") : null);

const numberOf = (mark) => Number(mark.id.slice(1));

// The mention before or after the current one, or -1.
function neighbour(step) {
  const number = numberOf(current);
  const entry = entryOfMention[number];
  if (step > 0) return entryOfMention.indexOf(entry, number + 1);
  return number ? entryOfMention.lastIndexOf(entry, number - 1) : -1;
}

function pageInWords(mark) {
  const [first, ...rest] = mark.dataset.page.split("/");
  return rest.length ? `volume ${first}, page ${rest.join("/")}` : `page ${first}`;
}

function choose(mark) {
  current?.classList.remove("current");
  current = mark;
  byId("card").hidden = !mark;
  map?.choose(mark && entryOfMention[numberOf(mark)]);
  if (!mark) return;
  makeTabStop(mark);
  const number = numberOf(mark);
  const entryNumber = entryOfMention[number];
  const entry = entries[entryNumber];
  const rank = entryOfMention.slice(0, number + 1).filter((other) => other === entryNumber).length;
  const { page, year } = mark.dataset;
  const life = entry.querySelector(".life")?.textContent;
  const facts = [life, mark.title, page && pageInWords(mark), year && `in the year ${year}`, `${rank} of ${entry.dataset.count}`];
  mark.classList.add("current");
  byId("card-name").textContent = nameOf(entry);
  byId("card-facts").textContent = facts.filter(Boolean).join(" · ");
  byId("previous").disabled = neighbour(-1) < 0;
  byId("next").disabled = neighbour(1) < 0;
}

// The chunks around the target get their true heights only as they come into view, which may move it.
function jumpTo(target) {
  const isName = target.matches("mark");
  fitPanel();
  target.closest(".chunk").style.contentVisibility = "visible";
  if (isName) choose(target);
  const scroll = () => target.scrollIntoView({ block: isName ? "center" : "start" });
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(scroll));
  if (isName) target.focus({ preventScroll: true });
}

function step(direction) {
  const number = current ? neighbour(direction) : -1;
  if (number < 0) return;
  history.replaceState(null, "", `#m${number}`);
  jumpTo(byId(`m${number}`));
}

// To the name before or after, whichever it is.
function move(direction) {
  const mark = byId(`m${numberOf(document.activeElement) + direction}`);
  if (mark) jumpTo(mark);
}

function showPanel(id) {
  if (!byId(id)) return;
  openPanel(id);
  (byId(id).querySelector(".frame") ?? byId(id)).focus({ preventScroll: true });
}

function showInIndex() {
  if (!current) return;
  const entry = entries[entryOfMention[numberOf(current)]];
  byId("search").value = nameOf(entry);
  byId("type").value = "";
  openPanel("index");
  listEntries();
  entry.querySelector("a").focus();
}

function search() {
  openPanel("index");
  byId("search").select();
  byId("search").focus();
}

function dismiss() {
  const coversText = !isWide.matches && document.querySelector(".panel.open");
  current?.focus({ preventScroll: true });
  if (coversText) fitPanel();
  else choose(null);
}

function followAddress() {
  const target = byId(location.hash.slice(1));
  if (target?.closest("main")) jumpTo(target);
}

document.addEventListener("click", (event) => {
  const mark = event.target.closest("main mark");
  const link = event.target.closest("a");
  if (mark) {
    choose(mark);
    mark.focus({ preventScroll: true });
    keepAbove(byId("card"), mark);
  }
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const target = document.querySelector(link.getAttribute("href"));
  if (target.matches(".panel")) {
    if (target.matches(".open") && !isWide.matches) openPanel(null);
    else showPanel(target.id);
  } else {
    location.hash = target.id;
    jumpTo(target);
  }
});

// By the key's place, so that an Arabic keyboard works too.
const KEYS = {
  KeyN: () => step(1),
  KeyP: () => step(-1),
  KeyI: showInIndex,
  KeyC: () => showPanel("contents"),
  KeyM: () => showPanel("map"),
  KeyT: () => tabs[0].focus(),
  Slash: search,
  Escape: dismiss,
};
const forwards = document.dir === "rtl" ? -1 : 1;
const KEYS_ON_A_NAME = {
  ArrowRight: () => move(forwards),
  ArrowLeft: () => move(-forwards),
  Enter: () => jumpTo(document.activeElement),
  Space: () => jumpTo(document.activeElement),
};

document.addEventListener("keydown", (event) => {
  if ((isTyping(event) && event.code !== "Escape") || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = (event.target.matches("main mark") && KEYS_ON_A_NAME[event.code]) || KEYS[event.code];
  if (!action) return;
  event.preventDefault();
  action();
});

byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("in-index").addEventListener("click", showInIndex);
byId("close").addEventListener("click", dismiss);
isWide.addEventListener("change", fitPanel);
addEventListener("hashchange", followAddress);
for (const tab of tabs) tab.hidden = !document.querySelector(tab.hash);
makeTabStop(byId("m0"));
fitPanel();
followAddress();
