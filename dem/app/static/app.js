// What every page of the app shares.
//
//   await app.get(address), await app.post(address, objectOrFormData): the JSON answer, or an Error whose
//     message is for the user. app.root is the address of the first page.
//   app.say(text), app.complain(error): a passing note, and an error that stays until it is closed.
//
// A form with method="post" is sent without leaving the page, so that an error appears in it and nothing that
// was typed is lost. A redirect is then followed, and any other answer loads the page again. data-confirm on
// the form asks first, and data-at-once sends it as the page opens.
// A script that sends a form itself calls preventDefault.
"use strict";

const app = (() => {
  const { root, limit, tooLarge } = document.documentElement.dataset;
  const UNREACHABLE = "The app doesn't answer. If it was stopped, start it again and open the new address.";
  const WATCH_EVERY = 500; // milliseconds
  const toast = document.getElementById("toast");
  let toastTimer;

  async function ask(address, options) {
    const headers = { Accept: "application/json", ...options.headers };
    const response = await fetch(address, { ...options, headers }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (response?.ok && answer) return answer;
    throw new Error(answer?.error ?? UNREACHABLE);
  }

  const get = (address) => ask(address, {});

  async function post(address, data = {}) {
    if (!(data instanceof FormData)) {
      const headers = { "Content-Type": "application/json" };
      return ask(address, { method: "POST", headers, body: JSON.stringify(data) });
    }
    const size = [...data.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
    if (size > Number(limit)) throw new Error(tooLarge);
    return ask(address, { method: "POST", body: data });
  }

  function say(text) {
    clearTimeout(toastTimer);
    toast.className = "toast";
    toast.hidden = false;
    toast.textContent = text;
    toastTimer = setTimeout(() => (toast.hidden = true), 3000);
  }

  function complain(error) {
    say(error.message);
    clearTimeout(toastTimer);
    toast.classList.add("bad");
    const close = Object.assign(document.createElement("button"), { textContent: "Close" });
    close.addEventListener("click", () => (toast.hidden = true));
    toast.append(close);
  }

  // In the form's element with data-error, or else at its end. A form that is only a button has no room.
  function showIn(form, error) {
    if (!form.querySelector("[data-error], input:not([type=hidden]), textarea, select")) return complain(error);
    const place = form.querySelector("[data-error]") ?? form.appendChild(document.createElement("p"));
    Object.assign(place, { className: "notice bad", role: "alert", hidden: false, textContent: error.message });
    place.dataset.error = "";
    place.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    event.preventDefault();
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    const address = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    form.querySelector("[data-error]")?.setAttribute("hidden", "");
    form.ariaBusy = "true";
    try {
      const answer = await post(address, new FormData(form, event.submitter));
      if (answer.go) location.assign(answer.go);
      else location.reload();
    } catch (error) {
      showIn(form, error);
      for (const input of form.querySelectorAll("input[type=file][data-send]")) input.value = "";
    }
    form.ariaBusy = null;
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-send]")) return target.form.requestSubmit();
    const chosen = target.closest(".drop")?.querySelector("[data-chosen]");
    if (chosen) chosen.textContent = [...target.files].map((file) => file.name).join(", ");
  });

  // The input covers its zone, so the browser itself takes the drop.
  for (const zone of document.querySelectorAll(".drop")) {
    for (const kind of ["dragenter", "dragleave", "drop"]) {
      zone.addEventListener(kind, () => zone.classList.toggle("over", kind === "dragenter"));
    }
  }

  document.addEventListener("click", async ({ target }) => {
    try {
      if (target.matches("[data-back]")) history.back();
      if (target.matches("[data-copy]")) {
        await navigator.clipboard.writeText(target.previousElementSibling.textContent);
        say("Copied.");
      }
      if (target.matches("[data-cancel]")) {
        await post(target.dataset.cancel);
        Object.assign(target, { disabled: true, textContent: "Cancelling…" });
      }
    } catch (error) {
      complain(error);
    }
  });

  function showProgress(card, job) {
    const bar = card.querySelector("progress");
    if (job.total) Object.assign(bar, { max: job.total, value: job.done });
    else bar.removeAttribute("value");
    const count = job.total ? `: ${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}` : "";
    setText(card.querySelector("[data-stage]"), job.stage + count);
    const log = document.querySelector("[data-log]");
    if (log && setText(log, job.log)) log.scrollTop = log.scrollHeight;
  }

  // Only if it differs, so that a selection stays and a screen reader doesn't repeat it.
  function setText(element, text) {
    if (element.textContent === text) return false;
    element.textContent = text;
    return true;
  }

  async function watch(card) {
    try {
      const job = await get(card.dataset.watch);
      if (job.state === "done" && card.dataset.then) return location.replace(card.dataset.then);
      if (job.state !== "running") return location.reload();
      showProgress(card, job);
    } catch (error) {
      setText(card.querySelector("[data-stage]"), error.message);
    }
    setTimeout(watch, WATCH_EVERY, card);
  }
  document.querySelectorAll("[data-watch]").forEach(watch);
  document.querySelector("form[data-at-once]")?.requestSubmit();

  return { root, get, post, say, complain };
})();
