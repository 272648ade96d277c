// Searching, filtering and sorting an index. A row is {spellings, type, count}, and `draw` gets the numbers of those to show.
function indexPanel(rows, draw) {
  const tools = byId("tools");
  const [order, byMatch] = [byId("order"), byId("order").querySelector("[value=match]")];
  let search; // made at the first query
  let usualOrder;

  // A search begins with the best matches, and its end brings the earlier order back.
  function offerMatches(isSearching) {
    if (isSearching !== byMatch.hidden) return;
    byMatch.hidden = byMatch.disabled = !isSearching;
    if (isSearching) [usualOrder, order.value] = [order.value, "match"];
    else if (byMatch.selected) order.value = usualOrder;
  }

  function list() {
    const [query, type] = [byId("search").value, byId("type").value];
    if (query) search ??= nameSearch(rows.map((row) => row.spellings), JSON.parse(tools.dataset.sameWords));
    const ranks = query ? search(query) : rows.map(() => 0);
    const numbers = [...rows.keys()].filter((number) => ranks[number] >= 0 && (!type || rows[number].type === type));
    offerMatches(Boolean(query));
    if (order.value !== "name") numbers.sort((one, other) => rows[other].count - rows[one].count);
    if (order.value === "match") numbers.sort((one, other) => ranks[one] - ranks[other]);
    byId("shown").value = `${numbers.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    byId("no-entry").hidden = numbers.length > 0;
    draw(numbers);
  }

  tools.addEventListener("input", list);
  return list;
}
