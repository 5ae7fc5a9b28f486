// A conversation beside its posts.

import { refill } from "./home.js";
import { morph, parsed } from "./morph.js";
import { ask, byId, copy, eventsOf, fill, formOf, remember, say, sendsOnEnter, trying } from "./server.js";

const [turns, box, message, source] = ["turns", "box", "message", "source"].map(byId);

/** The conversation on show: its `id`, the `signal` that says it was left, its `replies` and its `posts`. */
let shown = null;

export async function showReading(id, signal, reveal) {
  shown = { id, signal, replies: [], posts: new Map() };
  await follow(() => {
    for (const element of all("#turns > *, #tabs > *, #source article")) element.remove();
    remember(message, `message ${id}`);
    reveal();
    byId("summary").focus();
    byId("summary").scrollTo(0, 0);
    scrollTo(0, 0);
  });
}

/** Shows all that there is, and then each change until no run is going on. */
async function follow(onOpen = () => {}) {
  const own = shown;
  own.following?.abort();
  const following = (own.following = new AbortController());
  const signal = AbortSignal.any([own.signal, following.signal]);
  let state = null;
  try {
    const response = await ask(`readings/${own.id}`, null, signal);
    box.querySelector(".failure").textContent = "";
    onOpen();
    for await (const [name, data] of eventsOf(response)) {
      if (signal.aborted) return;
      if (name === "post") addPost(data);
      else if (name === "turn") showTurn(data);
      else showState((state = data));
      if (state && document.hidden) following.abort();
    }
  } catch (error) {
    if (!(error instanceof TypeError || signal.aborted)) throw error;
  }
  if (signal.aborted || state?.running === false) return;
  showState({ ...state, running: false, stage: "" });
  box.querySelector(".failure").textContent = say.cut_off;
}

const followInBox = () => follow().catch((error) => (box.querySelector(".failure").textContent = error.message));

// A browser has six connections to a server, for all its tabs. Those that are out of sight give theirs up.
document.addEventListener("visibilitychange", () => {
  if (!shown?.state || shown.signal.aborted) return;
  if (document.hidden) shown.following.abort();
  else if (shown.state.running || shown.hasSent) followInBox();
});

function addPost({ key, title, html }) {
  if (shown.posts.has(key)) return;
  const [article, tab] = [parsed(html), document.createElement("button")];
  shown.posts.set(key, { article, tab });
  tab.textContent = tab.title = `${shown.posts.size}. ${title}`;
  tab.addEventListener("click", () => showPost(article));
  byId("tabs").append(tab);
  source.append(article);
  showPost(shown.posts.values().next().value.article);
}

source.addEventListener("shown", ({ target }) => {
  for (const { article, tab } of shown.posts.values()) tab.ariaPressed = article === target;
  makeScrollable(target);
});

function showTurn(turn) {
  if (shown.replies[turn.number]?.html === turn.html) return;
  const [old, fresh] = [turns.children[turn.number], parsed(turn.html)];
  const selected = old?.querySelector(".claim.selected");
  const hadFocus = old?.contains(document.activeElement) && document.activeElement;
  const again = (claim) => all(".claim", old).find((other) => other.dataset.key === claim.dataset.key);
  if (old) morph(old, fresh);
  else turns.append(fresh);
  shown.replies[turn.number] = turn;

  if (hadFocus && !hadFocus.isConnected) (again(hadFocus) ?? byId("summary")).focus({ preventScroll: true });
  if (selected) again(selected) ? mark(again(selected)) : clear();
  const cited = new Set(all(".claim", turns).flatMap(evidenceOf));
  for (const block of new Set([...all(".cited"), ...cited])) block.classList.toggle("cited", cited.has(block));
  makeScrollable(old ?? fresh);

  // A new summary is of the post that should be beside it.
  const first = !selected && all(".claim", old ?? fresh).flatMap(evidenceOf)[0]?.closest("article");
  if (first?.hidden && (shown.state || !turn.number) && !all(".claim.selected").length) showPost(first);
}

function showState(state) {
  const { id, title, running, stage } = state;
  const isNew = shown.hasSent || (!shown.state && id);
  if (isNew && turns.children.length > 1) turns.lastElementChild.scrollIntoView({ block: "start" });
  if (shown.state?.running && !running) box.querySelector(".failure").textContent = "";
  [shown.state, shown.hasSent] = [state, false];
  if (id && id !== shown.id) takeId(id);
  document.title = title ? `${title} · reread` : "reread";
  byId("untitled").hidden = Boolean(turns.querySelector("h1"));
  byId("stage").textContent = stage;
  const hadFocus = [byId("send"), byId("stop")].includes(document.activeElement);
  [byId("send").hidden, byId("stop").hidden] = [running, !running];
  if (hadFocus && document.activeElement.hidden) message.focus();
  box.hidden = !running && !shown.replies.some((reply) => reply.markdown) && Boolean(turns.querySelector("[role=alert]"));
  if (!running) turns.querySelector(".turn:last-child [role=alert]")?.scrollIntoView({ block: "nearest" });
}

/** A saved post is opened by its number, and has a conversation from its first message on. */
function takeId(id) {
  const typed = message.value;
  shown.id = id;
  history.replaceState(null, "", `#/read/${id}`);
  remember(message, `message ${id}`);
  fill(message, typed);
}

/** The keyboard can only scroll what it can focus. */
function makeScrollable(root) {
  for (const element of all("pre, table, .formula.display", root)) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
}

async function send(fields, onSent = () => {}) {
  const own = shown;
  await trying(box, async () => {
    const { id } = await (await ask(`readings/${own.id}`, formOf(fields))).json();
    if (own.signal.aborted) return;
    onSent();
    takeId(id);
    clear();
    own.hasSent = true;
    byId("stage").textContent = say.stage_read;
    followInBox();
  });
  box.hidden = false;
}

box.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!message.value.trim()) return message.focus();
  send({ [byId("is-summary").checked ? "summary" : "text"]: message.value }, () => {
    fill(message, "");
    byId("is-summary").checked = false;
  });
});
byId("stop").addEventListener("click", ({ detail: clicks }) => {
  // It takes the place of Send, and so gets the second half of a double click.
  if (clicks < 2) trying(box, () => ask(`readings/${shown.id}/stop`, new FormData()));
});
byId("skip").addEventListener("click", () => message.focus());
sendsOnEnter(message);

const actions = {
  copy: (button, { markdown }) => copy(button, markdown),
  download(_, { markdown, file }) {
    const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  again: () => send({ again: "" }),
  change(button, { number }) {
    if (!number) {
      refill(shown.id);
      return location.assign("#/");
    }
    fill(message, button.dataset.said);
    message.focus();
  },
};

turns.addEventListener("click", ({ target }) => {
  actions[target.dataset.does]?.(target, shown.replies[[...turns.children].indexOf(target.closest(".turn"))]);
});

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("button.picture")) return;
  const page = button.closest("[data-url]")?.dataset.url ?? "";
  button.ariaBusy = "true";
  try {
    const src = await (await ask("picture", formOf({ src: button.dataset.src, page }))).text();
    const image = Object.assign(new Image(), { src, alt: button.dataset.alt, tabIndex: -1 });
    button.replaceWith(image);
    image.focus({ preventScroll: true });
  } catch (error) {
    [button.textContent, button.ariaBusy] = [error.message, null];
  }
});
