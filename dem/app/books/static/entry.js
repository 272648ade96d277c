// An entry's page: picking a place's point, and giving a person's mentions to another.
if (document.querySelector(".small-map[data-chosen]")) pageMap.focusOn(0);

function pick(isOn) {
  byId("pick").ariaPressed = isOn;
  document.querySelector(".map").classList.toggle("picking", isOn);
}

byId("pick")?.addEventListener("click", () => pick(byId("pick").ariaPressed !== "true"));

document.querySelector(".map")?.addEventListener("point", ({ target, detail }) => {
  if (!target.matches(".picking")) return;
  for (const [name, degrees] of Object.entries(detail)) byId("locate").elements[name].value = degrees.toFixed(3);
  pick(false);
  byId("locate").querySelector(".primary").focus();
});

byId("give")?.addEventListener("click", ({ target }) => {
  const ticked = new URLSearchParams(new FormData(byId("mentions")));
  if (ticked.size) location.assign(`${target.dataset.index}&${ticked}`);
  else app.complain(new Error("Tick the mentions that are someone else's."));
});
