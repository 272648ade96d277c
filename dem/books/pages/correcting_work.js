// The user's work: each sentence's names and tick, kept in the browser and saved to a file.
const work = JSON.parse(byId("work").textContent);
const { sentences, types } = work;
let undoable = []; // [a sentence's number, its state before a change]

// Work is kept by the sentence's words, so that a page that is made again still finds it.
const keyOf = (number) => `dem:${sentences[number].key}`;

// A state is {names: [{start, end, label, doubtful}], checked}. `start` and `end` count words.
function storedState(number) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(number)));
  } catch {
    byId("warning").hidden = false;
    return null;
  }
}

const firstState = (number) => storedState(number) ?? { names: sentences[number].names, checked: false };
const states = sentences.map((_, number) => firstState(number));

function keep(number, state) {
  states[number] = state;
  try {
    localStorage.setItem(keyOf(number), JSON.stringify(state));
  } catch {
    byId("warning").hidden = false;
  }
}

function change(number, changes) {
  undoable.push([number, states[number]]);
  keep(number, { ...states[number], ...changes });
}

// The words become one name, or none without a label. The names that they overlap go.
function setName(number, start, end, label, replaced = null) {
  const others = states[number].names.filter((name) => name !== replaced && !overlaps(name, start, end));
  const names = label ? [...others, { start, end, label }] : others;
  change(number, { names: names.sort((one, other) => one.start - other.start) });
}

const outline = (names) => JSON.stringify(names.map(({ start, end, label }) => [start, end, label]));
const isEdited = (number) => outline(states[number].names) !== outline(sentences[number].names);
const editedButUnticked = () => [...sentences.keys()].filter((number) => isEdited(number) && !states[number].checked);

function checkedLines() {
  return sentences.flatMap(({ tokens, book, page, origin }, number) => {
    if (!states[number].checked) return [];
    const tags = tokens.map(() => "O");
    for (const { start, end, label } of states[number].names) {
      tags.fill(`I-${label}`, start, end);
      tags[start] = `B-${label}`;
    }
    return [`${JSON.stringify({ tokens, ner_tags: tags, book, page, ...origin })}\n`];
  });
}

// Returns how many sentences the file holds.
function save() {
  const lines = checkedLines();
  if (!lines.length) return 0;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/octet-stream" }));
  link.download = work.file;
  link.click();
  return lines.length;
}
