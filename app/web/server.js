// Asking the server, and saying what went wrong.

export const say = JSON.parse(document.body.dataset.say);
export const byId = (id) => document.getElementById(id);
export const worded = (label, values) => say[label].replace(/\{(\w+)\}/g, (_, name) => values[name]);

const MOST_BYTES = Number(document.body.dataset.mostBytes);

/** Keeps the token of the address, if it is the right one: any site can open this page with a wrong one. */
export async function takeToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  history.replaceState(null, "", `/${location.hash}`);
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  const response = await fetch("/api/status", { headers }).catch(() => null);
  if (response && response.status !== 401) localStorage.token = token;
}

export async function ask(path, form, signal) {
  const size = [...(form?.values() ?? [])].reduce((sum, value) => sum + new Blob([value]).size, 0);
  const tooLarge = new Error(worded("too_large", { most: MOST_BYTES / 1e6 }));
  if (size > MOST_BYTES) throw tooLarge;
  const headers = { Authorization: `Bearer ${localStorage.token}` };
  const response = await fetch(`/api/${path}`, { method: form ? "POST" : "GET", body: form, headers, signal }).catch(
    (error) => Promise.reject(signal?.aborted ? error : new Error(say.no_server)),
  );
  if (response.ok) return response;
  if (response.status === 413) throw tooLarge;
  throw new Error({ 401: say.locked, 500: say.broke }[response.status] ?? (await response.text()));
}

/** Server-sent events. `EventSource` could not send the token in a header. */
export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const events = (unread + piece.value).split("\n\n");
    unread = events.pop();
    for (const [, name, data] of events.map((event) => event.match(/^event: (.*)\ndata: (.*)$/))) {
      yield [name, JSON.parse(data)];
    }
  }
}

export function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

/** Does it unless the form is already busy, and shows a failure inside the form. */
export async function trying(form, action) {
  if (form.ariaBusy) return;
  const failure = form.querySelector(".failure");
  [form.ariaBusy, failure.textContent] = ["true", ""];
  try {
    await action();
  } catch (error) {
    failure.textContent = error.message;
  } finally {
    form.ariaBusy = null;
  }
}

/** Until the tab is closed. */
export function keep(key, value) {
  try {
    sessionStorage.setItem(key, value);
  } catch {
    sessionStorage.removeItem(key); // more than a browser will keep
  }
}

/** What was typed outlasts a reload. */
export function remember(field, key = field.id || field.name) {
  field.value = sessionStorage.getItem(key) ?? "";
  field.oninput = () => keep(key, field.value);
}

export function fill(field, value) {
  field.value = value;
  field.oninput();
}

/** Enter sends, and Shift-Enter starts a line. The Enter that ends a Korean syllable does neither. */
export function sendsOnEnter(field) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
}

export async function copy(button, text) {
  button.dataset.label ??= button.textContent;
  button.ariaLive = "polite";
  button.textContent = await navigator.clipboard.writeText(text).then(() => say.copied, () => say.not_copied);
  setTimeout(() => (button.textContent = button.dataset.label), 2500);
}
