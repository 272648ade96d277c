// The text of one part, as editor.js wants it. A correction is shown only once the app has saved it.
const addresses = byId("reader").dataset;
const types = JSON.parse(addresses.types);
let cards = [];

// A value that belongs to this tab, and lasts from page to page.
function ofTab(name, fallback) {
  const key = `${app.root} ${name}`;
  return { get: () => JSON.parse(sessionStorage.getItem(key)) ?? fallback, set: (value) => sessionStorage.setItem(key, JSON.stringify(value)) };
}

// The log's lines for the corrections that were made here, and for those of them that were undone.
const [done, undone] = [ofTab("done", []), ofTab("undone", [])];
const MOST_UNDOS = 1000;

function findCards() {
  cards = [...byId("text").children].filter((block) => block.querySelector(".word"));
  for (const card of cards) card.tabIndex = -1;
}

function namesOf(number) {
  const words = [...wordsOf(number)];
  return [...cards[number].querySelectorAll("mark")].map((mark) => {
    const own = mark.querySelectorAll(".word");
    const start = words.indexOf(own[0]);
    return { mark, start, end: start + own.length, label: types.find((_, type) => mark.matches(`.t${type}`)) };
  });
}

function show(state) {
  const hadFocus = byId("text").contains(document.activeElement);
  byId("text").innerHTML = state.text;
  byId("checked").checked = state.isChecked;
  byId("doubtful").textContent = state.doubtful.toLocaleString("en");
  freshness.line.dataset.version = state.version;
  findCards();
  cards[active].classList.add("active");
  if (hadFocus) cards[active].focus({ preventScroll: true });
  drawSelection();
  document.dispatchEvent(new Event("shown"));
}

// The app's answer, or null once the user has been told why there is none.
async function send(address, fields = {}) {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields)) for (const value of [values].flat()) form.append(name, value);
  const answer = await app.post(address, form).catch((error) => (app.complain(error), null));
  if (answer?.summary) app.say(answer.summary);
  if (answer?.line) done.set([...done.get(), answer.line].slice(-MOST_UNDOS));
  if (answer?.text) show(answer);
  freshness.askSoon();
  return answer;
}

function rename(number, start, end, label) {
  const words = wordsOf(number);
  const all = byId("all").checked ? "yes" : "";
  byId("all").checked = false; // so that it is never on by oversight
  return send(`${addresses.part}/name`, { start: words[start].dataset.start, end: words[end - 1].dataset.end, label: label ?? "", all });
}

const showAnew = () => app.get(`${addresses.part}/state`).then(show, app.complain);

findCards();
