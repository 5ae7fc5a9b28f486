// Which view the address stands for. `report.js` has run before this, and its functions are global.

import { showHome } from "./home.js";
import { showReading } from "./reading.js";
import { ask, byId, say, takeToken } from "./server.js";

let leaving = new AbortController();

function show(view) {
  for (const name of ["closed", "home", "reading"]) byId(name).hidden = name !== view;
  document.body.dataset.view = view;
}

async function route(event) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, view, name] = location.hash.match(/^#\/(read|receive)\/(.+)/) ?? [];
  clear();
  document.title = "reread";
  try {
    if (view === "read") {
      await showReading(name, signal, () => show("reading"));
    } else {
      byId("status").innerHTML = await (await ask("status", null, signal)).text();
      show("home");
      showHome(name, signal, event?.type !== "hashchange");
    }
  } catch (error) {
    if (signal.aborted) return;
    byId("closed").querySelector("p").textContent = error.message;
    show("closed");
  }
}

byId("language").addEventListener("click", ({ target }) => {
  document.cookie = `reread_language=${target.lang}; max-age=31536000; samesite=lax`;
  location.reload();
});

// A link out of a post opens beside the page, which may be in the middle of a run.
document.addEventListener("click", ({ target }) => target.closest("a[href^=http]")?.setAttribute("target", "_blank"));

document.body.style.setProperty("--show-picture", JSON.stringify(say.show_picture));
document.body.style.setProperty("--no-picture", JSON.stringify(say.absent_picture));

addEventListener("hashchange", route);
addEventListener("storage", ({ key }) => key === "token" && route()); // a server has started, in another tab
await takeToken();
route();
