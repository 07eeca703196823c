"use strict";

// Opening every discussion of a large page would print thousands of sheets.
const MOST_PRINTED_DISCUSSIONS = 20;

// A discussion waits as raw text until it is opened, so that a page with thousands of them loads quickly.
function fill(details) {
  const waiting = details.querySelector("noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
}

function isWhole(details) {
  return document.readyState !== "loading" || details.nextElementSibling !== null;
}

function open(details) {
  details.open = true;
  fill(details);
}

function choose(button) {
  const discussion = button.closest(".discussion");
  const id = button.getAttribute("aria-pressed") === "true" ? null : button.dataset.claim;
  for (const claim of discussion.querySelectorAll("button.claim")) {
    claim.setAttribute("aria-pressed", claim.dataset.claim === id);
  }
  for (const mark of discussion.querySelectorAll("mark")) {
    mark.classList.toggle("chosen", mark.dataset.claims.split(" ").includes(id));
  }
  // On a narrow screen the transcript is far below, and the quotes unfold under the claim.
  if (getComputedStyle(discussion.querySelector(".conclusion")).position === "sticky") {
    discussion.querySelector("mark.chosen")?.scrollIntoView({ block: "center" });
  }
}

function openLinkedItem() {
  const item = document.getElementById(location.hash.slice(1));
  if (item instanceof HTMLDetailsElement) open(item);
}

function openForPrint() {
  const isLarge = document.querySelectorAll(".discussion").length > MOST_PRINTED_DISCUSSIONS;
  const closed = document.querySelectorAll(`details:not([open]${isLarge ? ", .discussion" : ""})`);
  closed.forEach(open);
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
}

// A discussion that starts open is toggled while its text is still arriving.
document.addEventListener("toggle", (event) => isWhole(event.target) && fill(event.target), true);
document.addEventListener("click", (event) => {
  const button = event.target.closest("button.claim");
  if (button) choose(button);
});
document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("details[open]").forEach(fill);
  openLinkedItem();
});
addEventListener("hashchange", openLinkedItem);
addEventListener("beforeprint", openForPrint);
