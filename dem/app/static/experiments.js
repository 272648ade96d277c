// The form for a run, the ticks of runs to compare, and the ticks of an audit.
"use strict";

for (const details of document.querySelectorAll("[data-settings]")) {
  details.addEventListener("toggle", async () => {
    if (!details.open || details.dataset.isLoaded) return;
    details.dataset.isLoaded = "yes";
    try {
      details.insertAdjacentHTML("beforeend", (await app.get(details.dataset.settings)).html);
    } catch (error) {
      delete details.dataset.isLoaded;
      details.open = false;
      app.complain(error);
    }
  });
}

for (const button of document.querySelectorAll("[data-add-row]")) {
  button.addEventListener("click", () => {
    const template = button.previousElementSibling;
    template.before(template.content.cloneNode(true));
    template.previousElementSibling.querySelector("select").focus();
  });
}

document.querySelector("[data-needs-tick]")?.addEventListener("submit", (event) => {
  if (event.target.querySelector(":checked")) return;
  event.preventDefault();
  app.say("Tick the runs to compare.");
});

// A tick appears only once it is saved.
for (const box of document.querySelectorAll("[data-accept]")) {
  box.addEventListener("click", async (event) => {
    const accepted = box.checked;
    event.preventDefault();
    try {
      const answer = await app.post(box.dataset.accept, { accepted });
      box.checked = accepted;
      document.querySelector("[data-accepted]").textContent = answer.accepted;
    } catch (error) {
      app.complain(error);
    }
  });
}
