"use strict";

// Opening every discussion of a large page would print thousands of sheets.
const MOST_PRINTED_DISCUSSIONS = 20;
const SECONDS = { day: 86400, hour: 3600, minute: 60 };
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#34;": '"', "&#39;": "'" };
const TITLE = document.title;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A discussion waits as raw text until it is opened, so that a page with thousands of them loads quickly.
function open(details) {
  const waiting = details.querySelector("noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
  details.open = true;
}

// The address says which discussion is open, so that reload, Back and a copied link all work.
function followAddress() {
  const item = document.getElementById(location.hash.slice(1));
  const discussion = item?.closest(".discussion");
  for (const other of all(".discussion[open]")) other.open = other === discussion;
  document.body.classList.toggle("reading", Boolean(discussion));
  document.title = discussion?.querySelector("b").textContent ?? TITLE;
  if (item?.closest("[hidden]")) filter((document.getElementById("filter").value = ""));
  if (item instanceof HTMLDetailsElement) open(item);
  item?.scrollIntoView();
}

function go(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  followAddress();
}

function reveal(element) {
  element?.scrollIntoView();
  element?.animate({ outline: ["3px solid Highlight", "3px solid transparent"] }, 1200);
}

// Choosing a claim leads to its first quote. Choosing it again leads back.
function choose(discussion, number) {
  const button = discussion.querySelector(`.record [data-claim="${number}"]`);
  const wasChosen = button.ariaPressed === "true";
  for (const it of all(".chosen", discussion)) it.classList.remove("chosen");
  for (const it of all("[aria-pressed]", discussion)) it.ariaPressed = it === button && !wasChosen;
  if (wasChosen) {
    reveal(discussion.querySelector(`.c${number}`));
    button.focus({ preventScroll: true });
    return;
  }
  for (const it of all(`.c${number}, .e${number}, [class*=" q${number}-"]`, discussion)) it.classList.add("chosen");
  reveal(discussion.querySelector(`.q${number}-0`));
  discussion.querySelector(`.e${number} .quote`).focus({ preventScroll: true });
}

function onClick(event) {
  const target = event.target.closest("a, button, .claim, .discussion > summary");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const discussion = target.closest(".discussion");
  event.preventDefault();
  if (target.matches("a")) go(target.hash);
  else if (target.matches("summary")) go(discussion.open ? "#" : `#${discussion.id}`);
  else if (target.dataset.goesTo) reveal(discussion.querySelector(target.dataset.goesTo));
  else if (target.dataset.claim) choose(discussion, target.dataset.claim);
  else if (getSelection().isCollapsed) choose(discussion, target.className.match(/\bc(\d+)/)[1]);
}

// What people wrote in an item, without the page's own words around it.
function textOf(item) {
  const waiting = item.querySelector("noscript")?.textContent;
  const record = (waiting ?? item.querySelector(".record")?.outerHTML)?.match(/<article.*<\/article>/s)[0];
  const text = record?.replace(/<details.*?<\/details>|<[^>]*>/g, "").replace(/&[#\w]+;/g, (it) => ENTITIES[it] ?? " ");
  return (text ?? item.textContent).replace(/\s+/g, " ");
}

// A word as a pattern that finds it in either Chinese script.
function patternOf(word) {
  const groups = document.getElementById("filter").dataset.same.split(" ");
  const either = (character) => [character, ...groups.filter((group) => group.includes(character))].join("");
  return new RegExp([...word].map((it) => `[${either(it).replace(/[\\\]^]/, "\\$&")}]`).join(""), "iu");
}

function filter(query) {
  const patterns = query.split(/\s+/).filter(Boolean).map(patternOf);
  for (const item of all(".item-card")) {
    const found = patterns.map((pattern) => pattern.exec((item.searched ??= textOf(item))));
    item.hidden = found.includes(null);
    const hit = item.querySelector(".hit");
    const at = item.hidden ? undefined : found[0]?.index;
    if (hit) hit.textContent = at === undefined ? "" : `…${item.searched.slice(Math.max(0, at - 30), at + 60)}…`;
  }
  for (const section of all("main > section")) {
    section.hidden = patterns.length > 0 && !section.querySelector(".item-card:not([hidden])");
  }
  document.getElementById("no-match").hidden = all("main > section").some((section) => !section.hidden);
}

function showTimes() {
  const lang = document.documentElement.lang;
  const dates = new Intl.DateTimeFormat(lang, { dateStyle: "medium", timeStyle: "short" });
  const ages = new Intl.RelativeTimeFormat(lang);
  for (const time of all("time")) {
    const date = new Date(time.dateTime);
    const seconds = (date - Date.now()) / 1000;
    if (Number.isNaN(seconds)) continue;
    const unit = Object.keys(SECONDS).find((it) => Math.abs(seconds) >= SECONDS[it]) ?? "minute";
    time.textContent = `${dates.format(date)} · ${ages.format(Math.trunc(seconds / SECONDS[unit]), unit)}`;
  }
}

function openForPrint() {
  if (document.body.classList.contains("reading")) return;
  const isLarge = all(".discussion:not([hidden])").length > MOST_PRINTED_DISCUSSIONS;
  const closed = all(`details:not([open], [hidden], .advice, .amendment${isLarge ? ", .discussion" : ""})`);
  closed.forEach(open);
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
}

document.addEventListener("click", onClick);
document.addEventListener("input", (event) => filter(event.target.value));
document.addEventListener("DOMContentLoaded", () => {
  const items = all(".item-card");
  if (items.length === 1 && !location.hash) history.replaceState(null, "", `#${items[0].id}`);
  followAddress();
  showTimes();
  setInterval(showTimes, 1000 * SECONDS.minute);
});
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", openForPrint);
