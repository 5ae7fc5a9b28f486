"use strict";

// Sentences and their passages, in the report and on the page. The page adds both as they come.

const finding = document.getElementById("finding");

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const evidenceOf = (claim) => claim.dataset.evidence.split(" ").map((id) => document.getElementById(id)).filter(Boolean);

// A passage and its rendered block differ in spacing and in the marks around code and TeX.
const IGNORED = /[\s`$|]/;

/** Each character of `node` that counts, with the DOM positions before and after it. */
function* characters(node) {
  const tex = node.dataset?.tex;
  if (tex === undefined && node.nodeType !== Node.TEXT_NODE) {
    for (const child of node.childNodes) yield* characters(child);
    return;
  }
  const text = tex ?? node.data;
  for (let at = 0; at < text.length; at++) {
    if (IGNORED.test(text[at])) continue;
    yield { text: text[at], node, start: tex ? 0 : at, end: tex ? node.childNodes.length : at + 1 };
  }
}

function findPassage(block, passage, repeats) {
  const shown = [...characters(block)];
  const wanted = passage.split(IGNORED).join("");
  const text = shown.map((character) => character.text).join("");
  let at = text.indexOf(wanted);
  while (repeats-- && text.includes(wanted, at + wanted.length)) at = text.indexOf(wanted, at + wanted.length);
  if (!wanted || at < 0) return null;
  const [first, last] = [shown[at], shown[at + wanted.length - 1]];
  const range = new Range();
  range.setStart(first.node, first.start);
  range.setEnd(last.node, last.end);
  return range;
}

function clear() {
  for (const element of all(".selected")) element.classList.remove("selected");
  document.body.classList.remove("inspecting");
  finding.replaceChildren();
  CSS.highlights?.clear();
}

/** Marks a sentence and its passages, and moves nothing. */
function mark(claim) {
  clear();
  for (const element of [claim, ...evidenceOf(claim)]) element.classList.add("selected");
  document.body.classList.add("inspecting");
  finding.append(...claim.querySelector(".finding").cloneNode(true).childNodes);
  const passages = JSON.parse(claim.dataset.passages)
    .map(([place, , text, repeats]) => findPassage(document.getElementById(place), text, repeats))
    .filter(Boolean);
  if (passages.length) CSS.highlights?.set("passage", new Highlight(...passages));
  return passages;
}

function select(claim, block = evidenceOf(claim)[0]) {
  const passages = mark(claim);
  claim.scrollIntoView({ block: "nearest" });
  if (!block) return;

  const article = block.closest("article");
  showPost(article);
  const target = (passages.find((range) => block.contains(range.startContainer)) ?? block).getBoundingClientRect();
  const pane = article.getBoundingClientRect();
  article.scrollBy({ top: target.top - pane.top - Math.max(16, (pane.height - target.height) / 3) });
}

function showPost(shown) {
  for (const article of all("#source article")) article.hidden = article !== shown;
  shown.dispatchEvent(new Event("shown", { bubbles: true }));
}

// A press is left to the click: moving the page under a pointer that is still down would lose it.
document.addEventListener("focusin", ({ target }) => target.matches(".claim:focus-visible") && select(target));

document.getElementById("summary").addEventListener("click", (event) => {
  const claim = event.target.closest(".claim") ?? event.target.closest("tr")?.querySelector(".claim");
  if (!claim) return;
  event.preventDefault();
  const number = event.target.closest("a");
  select(claim, number ? document.getElementById(number.hash.slice(1)) : undefined);
});

// The other way round: a passage leads to each sentence that cites it, in turn.
document.getElementById("source").addEventListener("click", (event) => {
  const block = event.target.closest(".cited");
  if (!block || event.target.closest("a, button") || !getSelection().isCollapsed) return;
  const citing = all(".claim").filter((claim) => evidenceOf(claim).includes(block));
  const current = citing.findIndex((claim) => claim.classList.contains("selected"));
  select(citing[(current + 1) % citing.length], block);
});

document.getElementById("close").addEventListener("click", clear);
document.addEventListener("keydown", (event) => event.key === "Escape" && clear());

// A figure that has expired, or whose file is not beside the report, leaves its description.
for (const image of document.images) {
  const miss = () => image.classList.add("missing");
  image.addEventListener("error", miss);
  if (image.complete && !image.naturalWidth) miss();
}
