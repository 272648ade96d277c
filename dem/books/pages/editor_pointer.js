// Choosing cards and words with a mouse or a finger.

// The card under the pointer, and the first and last of its words there. A type's tag stands for its name.
function pointedAt({ clientX, clientY }) {
  const node = document.elementFromPoint(clientX, clientY);
  const number = cardOf(node);
  if (number < 0 || node.closest("label, button")) return null;
  const pointed = node.matches("mark") ? [...node.children] : [node];
  const positions = pointed.map((word) => [...wordsOf(number)].indexOf(word));
  if (positions[0] < 0) return { number, first: null, last: null };
  return { number, first: positions[0], last: positions.at(-1) };
}

let press = null; // where the pointer went down, and what was chosen before

function selectPressed() {
  press.hasSelected = true;
  select(press.number, press.first, press.last);
}

// A finger that goes down may be about to scroll, so it chooses only by a tap or by a drag along the line.
document.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary) return;
  const place = event.button === 0 && pointedAt(event);
  press = place ? { ...place, x: event.clientX, y: event.clientY, before: [active, anchor, cursor] } : null;
  if (!press || event.pointerType !== "mouse") return;
  if (event.shiftKey && press.number === active && anchor !== null && press.first !== null) {
    press.last = press.first < anchor ? press.first : press.last;
    press.first = anchor;
  }
  selectPressed();
});

document.addEventListener("pointermove", (event) => {
  if (!press || press.first === null || !event.buttons || !event.isPrimary) return;
  const isSideways = Math.abs(event.clientX - press.x) > Math.abs(event.clientY - press.y);
  if (!press.hasSelected && !isSideways) return;
  if (!press.hasSelected) selectPressed();
  const place = pointedAt(event);
  if (place?.number !== press.number || place.first === null) return;
  const isOneWord = place.first === place.last; // and not a longer name's tag, or a space inside it
  if (isOneWord) select(press.number, press.first, place.last);
});

// The browser has taken the touch for scrolling or zooming.
document.addEventListener("pointercancel", () => {
  if (press?.hasSelected) select(...press.before);
  press = null;
});

// A tap, or a long press. A touch that only stops the page's scrolling gives neither.
for (const kind of ["click", "contextmenu"]) {
  document.addEventListener(kind, ({ target }) => {
    if (press && !press.hasSelected && cards[press.number].contains(target)) selectPressed();
    press = null;
  });
}
