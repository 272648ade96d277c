// What every page of the Books half has: the line that says whether the index is up to date, its map, and its keys.
const freshness = (() => {
  const line = byId("status");
  const PAUSE = 1200; // milliseconds, in which more corrections may come
  let timer;
  let isTouched = false;

  function tell(answer) {
    line.textContent = answer.state === "updating" ? "Saved. Updating the index…" : "";
    line.dataset.state = answer.state;
    byId("stuck").hidden = answer.state !== "failed";
    byId("stuck").querySelector("span").textContent = answer.message;
    if (answer.version === line.dataset.version) return;
    // The reader brings itself up to date, and a page that holds nothing of the user's is loaded again.
    if (!document.dispatchEvent(new Event("outdated", { cancelable: true }))) return;
    if (document.querySelector("[data-follows]") && !isTouched) return location.reload();
    if (answer.state === "current") line.append("The index has been updated. ", element("a", { href: "" }, "Show"));
  }

  async function ask(query = "") {
    try {
      const answer = await app.post(line.dataset.refresh + query);
      tell(answer);
      if (answer.state === "updating") askSoon();
    } catch (error) {
      line.textContent = error.message;
    }
  }

  function askSoon() {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE);
  }

  for (const kind of ["input", "keydown", "wheel", "pointerdown"]) addEventListener(kind, () => (isTouched = true), { passive: true });
  byId("stuck").querySelector("button").addEventListener("click", () => ask("?again"));
  addEventListener("focus", askSoon); // another tab may have made corrections
  ask();
  return { askSoon, line };
})();

// A dot is opened by an event that only some browsers follow.
function liveMap(figure) {
  figure.addEventListener("click", (event) => {
    const link = event.target.closest("svg a");
    if (!link) return;
    event.preventDefault();
    location.assign(link.getAttribute("href"));
  });
  return placeMap(figure);
}

// On a phone the tabs are one row that scrolls.
const currentTab = document.querySelector(".tabs [aria-current]");
if (currentTab) currentTab.parentElement.scrollLeft = currentTab.offsetLeft - innerWidth / 3;

const pageMap = document.querySelector(".map") && liveMap(document.querySelector(".map"));

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.code)?.click();
});
