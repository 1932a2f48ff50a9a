// Filters the documents, and shows the rules behind a chosen answer.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const search = document.getElementById("search");
const clear = document.getElementById("clear");
const buttons = all("button[aria-pressed]");
const GROUPS = ["verdict", "name", "rule"];

const cards = all(".card").map((element) => ({
  element,
  text: all("h3, .text", element).map((part) => part.textContent).join("\n").toLowerCase(),
  marks: all("mark", element),
  answers: all("li[data-answer]", element).map((item) => ({
    item,
    verdict: [...item.classList],
    name: [item.querySelector(".name").textContent],
    rule: all("a[href]", item).map((link) => link.hash.replace("#rule-", "")),
  })),
}));

const rulesWithAnswers = new Set(cards.flatMap((card) => card.answers.flatMap((answer) => answer.rule)));
for (const button of all("button[data-rule]")) button.disabled = !rulesWithAnswers.has(button.dataset.rule);

function pressed(group) {
  return buttons
    .filter((button) => group in button.dataset && button.getAttribute("aria-pressed") === "true")
    .map((button) => button.dataset[group]);
}

function filter() {
  const wanted = Object.fromEntries(GROUPS.map((group) => [group, pressed(group)]));
  const active = GROUPS.filter((group) => wanted[group].length);
  const words = search.value.trim().toLowerCase();
  const counts = new Map();
  for (const card of cards) {
    const hasWords = card.text.includes(words);
    const visible = new Set();
    for (const answer of card.answers) {
      const failed = active.filter((group) => !answer[group].some((value) => wanted[group].includes(value)));
      answer.item.hidden = failed.length > 0;
      if (!failed.length) visible.add(answer.item.dataset.answer);
      // A button counts what it would show, given the choices in the other groups.
      for (const group of GROUPS.filter((own) => hasWords && failed.every((other) => other === own))) {
        for (const value of answer[group]) counts.set(`${group} ${value}`, (counts.get(`${group} ${value}`) ?? 0) + 1);
      }
    }
    for (const mark of card.marks) mark.classList.toggle("off", !visible.has(mark.dataset.answer));
    card.element.hidden = !hasWords || (active.length > 0 && !visible.size);
  }
  for (const button of all("nav button[aria-pressed]")) {
    const [[group, value]] = Object.entries(button.dataset);
    button.querySelector("b").textContent = (counts.get(`${group} ${value}`) ?? 0).toLocaleString();
  }
  const shown = cards.filter((card) => !card.element.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${cards.length} document${cards.length === 1 ? "" : "s"}`;
  clear.hidden = !active.length && !words;
}

function choose(target) {
  const wasChosen = target.classList.contains("chosen");
  for (const element of all(".chosen")) element.classList.remove("chosen");
  for (const code of all("li code")) code.remove();
  if (wasChosen) return;
  const parts = all(`[data-answer="${target.dataset.answer}"]`, target.closest(".card"));
  for (const part of parts) part.classList.add("chosen");
  const item = parts.at(-1);
  for (const link of all("a[href]", item)) item.append(document.querySelector(`${link.hash} code`).cloneNode(true));
  (target === item ? parts[0] : item).scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[aria-pressed]");
  const answer = event.target.closest("[data-answer]:not(.off)");
  if (button) {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
    filter();
  } else if (answer && !event.target.closest("code")) {
    event.preventDefault();
    choose(answer);
  }
});
clear.addEventListener("click", () => {
  for (const button of buttons) button.setAttribute("aria-pressed", "false");
  search.value = "";
  filter();
});
search.addEventListener("input", filter);
filter();
