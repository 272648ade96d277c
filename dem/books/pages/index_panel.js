// Searching, filtering and sorting an index. A row is {spellings, type, count}, and `draw` gets the numbers of those to show.
function indexPanel(rows, draw) {
  const tools = byId("tools");
  let search; // made at the first query

  function list() {
    const [query, type] = [byId("search").value, byId("type").value];
    if (query) search ??= nameSearch(rows.map((row) => row.spellings), JSON.parse(tools.dataset.sameWords));
    const ranks = query ? search(query) : rows.map(() => 0);
    const numbers = [...rows.keys()].filter((number) => ranks[number] >= 0 && (!type || rows[number].type === type));
    const byCount = byId("order").value === "count" || Boolean(query);
    numbers.sort((one, other) => ranks[one] - ranks[other] || (byCount ? rows[other].count - rows[one].count : 0));
    byId("shown").value = `${numbers.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    byId("no-entry").hidden = numbers.length > 0;
    draw(numbers);
  }

  tools.addEventListener("input", list);
  return list;
}
