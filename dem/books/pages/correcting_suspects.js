// An audit's proposals, under their sentences.
const hasName = (number, name) => states[number].names.some((other) => outline([other]) === outline([name]));
const isAccepted = (number, suspect) =>
  suspect.new.every((name) => hasName(number, name)) && !suspect.old.some((name) => hasName(number, name));

// Accepting is a decision, so it ticks the sentence. Accepting again takes the proposal back.
function toggle(number, suspect, checked = true) {
  const wanted = isAccepted(number, suspect) ? suspect.old : suspect.new;
  const others = states[number].names.filter((name) => !overlaps(name, ...suspect.extent));
  change(number, { names: [...others, ...wanted].sort((one, other) => one.start - other.start), checked });
  draw(number);
  activate(number);
}

// One proposal a press, since each needs a look of its own. The last ticks the sentence.
function acceptAndGoOn() {
  const { suspects } = sentences[active];
  const waiting = suspects.filter((suspect) => !isAccepted(active, suspect));
  if (waiting.length) toggle(active, waiting[0], waiting.length === 1);
  if (waiting.length <= 1) tickAndGoOn();
}

function proposedWords(tokens, suspect) {
  const [start, end] = suspect.extent;
  const pieces = [];
  let done = start;
  for (const name of suspect.new) {
    const mark = nameMark(name.label, tokens.slice(name.start, name.end).join(" "));
    pieces.push(tokens.slice(done, name.start).join(" "), " ", mark, " ");
    done = name.end;
  }
  return element("span", { className: "proposed", dir: document.dir }, ...pieces, tokens.slice(done, end).join(" "));
}

function proposal(number, suspect) {
  const button = element("button", {}, "Accept");
  button.addEventListener("click", ({ detail }) => {
    toggle(number, suspect);
    if (detail) cards[number].focus({ preventScroll: true }); // so that Enter goes on
  });
  const [asProposed, asHere] = suspect.elsewhere;
  const reasons = `Chance ${suspect.chance}: ${suspect.kind}. Elsewhere, ${asProposed} as proposed and ${asHere} as here.`;
  const words = proposedWords(sentences[number].tokens, suspect);
  return element("div", { className: "proposal", dir: "ltr" }, button, element("span", { className: "key", lang: "en" }, reasons), words);
}

function drawSuspects(number) {
  const buttons = cards[number].querySelectorAll(".proposal button");
  sentences[number].suspects.forEach((suspect, index) => {
    const accepted = isAccepted(number, suspect);
    buttons[index].textContent = accepted ? "Accepted" : "Accept";
    buttons[index].setAttribute("aria-pressed", accepted);
    for (const word of [...wordsOf(number)].slice(...suspect.changed)) word.classList.toggle("suspected", !accepted);
  });
}

cards.forEach((card, number) => {
  card.append(...sentences[number].suspects.map((suspect) => proposal(number, suspect)));
  card.addEventListener("drawn", () => drawSuspects(number));
  drawSuspects(number);
});

ACTIONS.acceptAndGoOn = whenInView(() => wordsOf(active), acceptAndGoOn);
KEYS.KeyY = (event) => event.repeat || ACTIONS.acceptAndGoOn();
showSelection();
