// The index and the map of a written page, which holds all its entries.
const ENTRIES_A_CHUNK = 50;
const entries = [...document.querySelectorAll(".entry")];
const nameOf = (entry) => entry.querySelector("b").textContent;
const map = byId("map") && placeMap(document.querySelector(".map"));

const rows = entries.map((entry) => ({
  type: entry.dataset.type,
  count: Number(entry.dataset.count),
  get spellings() {
    return [nameOf(entry), ...(entry.querySelector(".spellings")?.textContent.split("، ") ?? [])];
  },
}));

const listEntries = indexPanel(rows, (numbers) => {
  byId("entries").replaceChildren();
  const chunks = document.createDocumentFragment();
  for (let start = 0; start < numbers.length; start += ENTRIES_A_CHUNK) {
    const own = numbers.slice(start, start + ENTRIES_A_CHUNK).map((number) => entries[number]);
    chunks.append(element("div", { className: "chunk" }, ...own));
  }
  byId("entries").append(chunks);
  byId("index").scrollTop = 0;
});

// A dot may lead to an entry that a search has left out.
addEventListener("hashchange", () => {
  const entry = entries[location.hash.match(/^#e(\d+)$/)?.[1]];
  if (!entry || entry.isConnected) return;
  byId("search").value = byId("type").value = "";
  listEntries();
  entry.scrollIntoView({ block: "center" });
});
