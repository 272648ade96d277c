// What all the pages' scripts use. Text enters a page only as text nodes.
const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isTyping = ({ target }) => target.matches("input:not([type=checkbox], [type=radio]), select, textarea");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Scrolls a name out from under the card at the foot of the window.
function keepAbove(card, node) {
  const overlap = node.getBoundingClientRect().bottom + 16 - card.getBoundingClientRect().top;
  if (overlap > 0) scrollBy(0, overlap);
}
