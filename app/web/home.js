// The first form, what the bookmarklet hands to it, and the library.

import { ask, byId, copy, fill, formOf, keep, remember, say, sendsOnEnter, trying, worded } from "./server.js";

const [opening, library, files] = ["opening", "library", "files"].map(byId);
const WAIT_FOR_PAGE = 2500;

/** `{ address, html }` if the bookmarklet opened this. Nothing is done with it until the form is sent. */
let handed = null;
let listing = new AbortController();
let more = 0;

export function showHome(address, signal, isFirstView) {
  handed = null;
  for (const failure of all("#home .failure")) failure.textContent = "";
  // Only as the page opens: the site that opened it could change the address under the button.
  if (address && isFirstView) receive(address, signal);
  document.body.classList.toggle("handed", Boolean(handed));
  if (handed) return; // and no focus: a key that was meant for another site must not confirm
  byId("text").focus({ preventScroll: true });
  list();
}

function receive(encoded, signal) {
  const address = URL.parse(new URLSearchParams(`a=${encoded}`).get("a"));
  if (!/^https?:$/.test(address?.protocol)) {
    opening.querySelector(".failure").textContent = say.not_a_page;
    return;
  }
  const own = (handed = { address: address.href });
  const tell = (label) => ([byId("handed-state").textContent, byId("begin").disabled] = [say[label], label === "awaiting"]);
  [byId("handed-site").textContent, byId("handed-address").textContent] = [address.host, address.href];
  tell("awaiting");
  const timer = setTimeout(() => tell("not_arrived"), opener ? WAIT_FOR_PAGE : 0);
  signal.addEventListener("abort", () => (clearTimeout(timer), (byId("begin").disabled = false)));

  // A site may hand over a page as its own, and never as another's. It may do so once.
  const take = ({ source, origin, data }) => {
    if (own.html || source !== opener || origin !== address.origin || typeof data?.html !== "string") return;
    own.html = data.html;
    clearTimeout(timer);
    tell("arrived");
  };
  addEventListener("message", take, { signal });
  opener?.postMessage("reread is ready", address.origin);
}

async function begin(form) {
  const { id } = await (await ask("readings", form)).json();
  window.opener = null;
  if (handed) location.replace(`#/read/${id}`);
  else location.hash = `/read/${id}`;
  return id;
}

const wishes = () => Object.fromEntries(all("[name]", byId("wishes")).map(({ name, value }) => [name, value]));

opening.addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("begin").disabled) return;
  const form = new FormData(opening);
  if (handed) {
    for (const name of ["text", "files"]) form.delete(name);
    form.append("address", handed.address);
    form.append("referrer", document.referrer);
    if (handed.html) form.append("page", new Blob([handed.html]));
  }
  trying(opening, async () => {
    const id = await begin(form);
    if (!form.has("address")) empty(id);
  });
});

const typed = () => [byId("text"), byId("theirs"), opening.elements.focus];
let sentFiles = [];

function empty(id) {
  keep("sent", JSON.stringify({ id, values: typed().map((field) => field.value) }));
  sentFiles = [...files.files];
  for (const field of typed()) fill(field, "");
  choose([]);
}

/** Brings back the request that began a conversation, so that it can be changed. */
export function refill(id) {
  const sent = JSON.parse(sessionStorage.sent ?? "{}");
  if (sent.id !== id) return;
  typed().forEach((field, at) => fill(field, sent.values[at]));
  choose(sentFiles);
}

byId("example").addEventListener("click", ({ target }) => trying(opening, () => begin(formOf({ text: target.value, ...wishes() }))));

function showMode() {
  const checks = opening.elements.mode.value === "check";
  [byId("to-check").disabled, byId("wishes").disabled] = [!checks, checks];
  byId("begin").textContent = checks ? say.check_it : say.summarize;
  sessionStorage.mode = opening.elements.mode.value;
}

function choose(chosen) {
  const list = new DataTransfer();
  for (const file of chosen) list.items.add(file);
  files.files = list.files;
  byId("chosen").textContent = [...files.files].map((file) => file.name).join(", ") || byId("chosen").dataset.hint;
  byId("unchoose").hidden = !files.files.length;
}

opening.addEventListener("change", ({ target }) => (target === files ? choose(files.files) : showMode()));
byId("unchoose").addEventListener("click", () => (choose([]), files.focus()));

// A file may be dropped anywhere. Left to the browser, it would take the page's place.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  choose(event.dataTransfer.files);
  location.hash = "/";
  byId("begin").focus();
});

async function list() {
  listing.abort();
  const { signal } = (listing = new AbortController());
  const query = new URLSearchParams({ query: byId("query").value, more });
  try {
    const html = await (await ask(`library?${query}`, null, signal)).text();
    if (html !== byId("shelf").shown) byId("shelf").innerHTML = byId("shelf").shown = html;
  } catch (error) {
    if (!signal.aborted) byId("shelf").textContent = byId("shelf").shown = error.message;
  }
  showTicked();
  if (byId("shelf").querySelector(".running")) setTimeout(() => signal.aborted || byId("home").hidden || list(), 1000);
}

/** What is ticked, as `field=value`. A post stays so through a search, so that posts can be gathered. */
const ticked = new Set();
const entryOf = ({ name, value }) => `${name}=${value}`;

function showTicked() {
  const boxes = all("input", library);
  for (const box of boxes) box.checked = ticked.has(entryOf(box));
  const others = [...ticked].filter((entry) => !entry.startsWith("posts="));
  for (const entry of others) if (!boxes.some((box) => entryOf(box) === entry)) ticked.delete(entry);
  byId("ticked").hidden = !ticked.size;
  byId("ticked-count").textContent = worded("ticked", { count: ticked.size });
  byId("digest").disabled = ticked.size < 2 || others.some((entry) => ticked.has(entry));
}

function withTicked(form, action) {
  for (const entry of ticked) form.append(...entry.split("="));
  return trying(library, async () => {
    await action(form);
    ticked.clear();
    await list();
  });
}

library.addEventListener("change", ({ target }) => {
  if (target.checked) ticked.add(entryOf(target));
  else ticked.delete(entryOf(target));
  showTicked();
});
byId("untick").addEventListener("click", () => (ticked.clear(), showTicked(), byId("query").focus()));
library.addEventListener("click", ({ target }) => target.id === "more" && (more++, list()));
library.addEventListener("submit", (event) => (event.preventDefault(), withTicked(formOf(wishes()), begin)));
byId("delete").addEventListener("click", async () => {
  if (!confirm(worded("confirm_delete", { count: ticked.size }))) return;
  await withTicked(new FormData(), (form) => ask("library/remove", form));
  if (!ticked.size) byId("query").focus();
});
byId("query").addEventListener("input", async () => {
  more = 0;
  await list();
  byId("library-title").scrollIntoView({ block: "start" });
});

const bookmarklet = byId("bookmarklet");
bookmarklet.href = `javascript:${encodeURIComponent(`void (${bookmarklet.dataset.code})(${JSON.stringify(location.origin)})`)}`;
bookmarklet.addEventListener("click", (event) => (event.preventDefault(), alert(say.bookmarklet)));
byId("copy-bookmarklet").addEventListener("click", ({ target }) => copy(target, bookmarklet.href));

for (const field of all("textarea, #wishes [name]", opening)) remember(field);
opening.elements.mode.value = sessionStorage.mode ?? "summarize";
sendsOnEnter(byId("text"));
showMode();
choose(files.files);
