"use strict";

const claims = [...document.querySelectorAll(".claim")];
const article = document.querySelector("article");
const finding = document.getElementById("finding");

const evidenceOf = (claim) => claim.dataset.evidence.split(" ").filter(Boolean).map((id) => document.getElementById(id));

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

function findPassage(block, passage) {
  const shown = [...characters(block)];
  const wanted = passage.split(IGNORED).join("");
  const at = shown.map((character) => character.text).join("").indexOf(wanted);
  if (!wanted || at < 0) return null;
  const [first, last] = [shown[at], shown[at + wanted.length - 1]];
  const range = new Range();
  range.setStart(first.node, first.start);
  range.setEnd(last.node, last.end);
  return range;
}

function clear() {
  for (const element of document.querySelectorAll(".selected")) element.classList.remove("selected");
  document.body.classList.remove("inspecting");
  finding.replaceChildren();
  CSS.highlights?.clear();
}

function select(claim, block = evidenceOf(claim)[0]) {
  clear();
  const evidence = evidenceOf(claim);
  for (const element of [claim, ...evidence]) element.classList.add("selected");
  document.body.classList.add("inspecting");
  finding.append(...claim.querySelector(".finding").cloneNode(true).childNodes);
  claim.scrollIntoView({ block: "nearest" });
  if (!block) return;

  const passages = JSON.parse(claim.dataset.passages)
    .map(([id, text]) => findPassage(document.getElementById(id), text))
    .filter(Boolean);
  if (passages.length) CSS.highlights?.set("passage", new Highlight(...passages));
  const target = (passages.find((range) => block.contains(range.startContainer)) ?? block).getBoundingClientRect();
  const pane = article.getBoundingClientRect();
  article.scrollBy({ top: target.top - pane.top - Math.max(16, (pane.height - target.height) / 3) });
}

for (const claim of claims) {
  // A press is left to the click: moving the page under a pointer that is still down would lose it.
  claim.addEventListener("focus", () => claim.matches(":focus-visible") && select(claim));
  (claim.closest("tr") ?? claim).addEventListener("click", (event) => {
    event.preventDefault();
    const number = event.target.closest("a");
    select(claim, number ? document.getElementById(number.hash.slice(1)) : undefined);
  });
}

// The other way round: a passage leads to each sentence that cites it, in turn.
article.addEventListener("click", (event) => {
  const block = event.target.closest(".cited");
  if (!block || event.target.closest("a") || !getSelection().isCollapsed) return;
  const citing = claims.filter((claim) => evidenceOf(claim).includes(block));
  const current = citing.findIndex((claim) => claim.classList.contains("selected"));
  select(citing[(current + 1) % citing.length], block);
});

document.getElementById("close").addEventListener("click", clear);
document.addEventListener("keydown", (event) => event.key === "Escape" && clear());

// A figure that has expired, or whose file is not beside the report, leaves its description.
for (const image of document.images) {
  const mark = () => image.classList.add("missing");
  image.addEventListener("error", mark);
  if (image.complete && !image.naturalWidth) mark();
}
