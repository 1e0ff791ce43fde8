// The little that htmx does not do. All figures and words come from the server.

const trouble = document.getElementById("trouble");

function complain(text) {
  trouble.textContent = text;
  trouble.hidden = !text;
}

document.addEventListener("htmx:responseError", (event) => complain(event.detail.xhr.responseText));
document.addEventListener("htmx:sendError", () =>
  complain("The workbench has stopped. Start it again: this page's address still holds your changes."));
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.detail.requestConfig.verb === "post") complain("");
});
document.addEventListener("htmx:oobAfterSwap", (event) => {
  const hasButtonAbove = document.querySelector("main > .main, main > .row > .main, .compare");
  if (event.detail.target.id === "answer" && hasButtonAbove) {
    document.querySelector(".progress").scrollIntoView({ behavior: "smooth" });
  }
});
// A page that the browser has kept may show an answer to other rules than its form has.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
window.addEventListener("popstate", () => location.reload());

function showStoryUpTo(place) {
  const slider = document.querySelector(".story input");
  const list = document.querySelector(".story ol");
  slider.value = place;
  [...list.children].forEach((move, index) => (move.hidden = index >= slider.valueAsNumber));
  list.scrollTop = list.scrollHeight;
}

// An input that is marked `data-own` changes no rule, so the form must not hear of it. The browser's tab remembers it.
for (const input of document.querySelectorAll("[data-own]:is(:not([type]), [type=radio])")) {
  const kept = sessionStorage.getItem(input.name);
  if (input.type === "radio") input.checked = input.value === kept;
  else input.value = kept ?? "";
}
document.addEventListener("htmx:afterRequest", (event) => {
  const beside = event.detail.elt.previousElementSibling;
  if (event.detail.xhr.getResponseHeader("HX-Redirect") && beside?.matches("[data-own]")) sessionStorage.removeItem(beside.name);
});
document.addEventListener("input", (event) => {
  if (!("own" in event.target.dataset)) return;
  event.stopPropagation();
  if (event.target.type === "range") showStoryUpTo(event.target.valueAsNumber);
  else sessionStorage.setItem(event.target.name, event.target.value);
}, true);

document.addEventListener("click", (event) => {
  const button = event.target;
  if (button.dataset.move) {
    showStoryUpTo(document.querySelector(".story input").valueAsNumber + Number(button.dataset.move));
  } else if (button.id === "stop") {
    fetch(`/jobs/${document.getElementById("state").dataset.job}/stop`, { method: "POST" });
  } else if (button.value === "compare") {
    document.querySelector("main").scrollTop = 0;
  }
});

// Enter presses the button beside a text, and the arrow keys step a whole number in its second digit.
document.addEventListener("keydown", (event) => {
  const input = event.target;
  if (!input.matches("input:not([type])")) return;
  const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (event.key === "Enter" && "own" in input.dataset) {
    event.preventDefault();
    input.nextElementSibling.click();
  } else if (direction && /^\d+$/.test(input.value)) {
    event.preventDefault();
    input.value = Number(input.value) + direction * 10 ** Math.max(input.value.length - 2, 0);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
