// It runs in the page being read. That page's policy may forbid requests to this machine, but not messages.
// Every site can see it, so it holds no token. Its lines are joined, so each statement ends in a semicolon.
(reread) => {
  // Some blogs, Naver's among them, show the post in a frame.
  const framed = [...document.querySelectorAll("iframe, frame")].map((frame) => frame.contentDocument);
  const size = (page) => page?.body?.innerText.length ?? 0;
  const page = [document, ...framed].sort((one, other) => size(other) - size(one))[0];
  const html = "<!doctype html>" + page.documentElement.outerHTML;
  const address = reread + "/#/receive/" + encodeURIComponent(location.href);
  const opened = open(address);
  if (!opened) location.href = address;
  addEventListener("message", ({ source, origin }) => {
    if (source === opened && origin === reread) opened.postMessage({ html }, reread);
  });
}
