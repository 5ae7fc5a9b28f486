// The server's HTML, in which every text is already escaped.

export function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

const isSame = (one, other) => one.nodeName === other.nodeName && one.dataset?.key === other.dataset?.key;

/** Makes `old` like `fresh`, and keeps the nodes that stay: they may be focused, selected or being clicked. */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);

  const rest = [...old.childNodes];
  for (const child of [...fresh.childNodes]) {
    const at = rest.slice(0, child.dataset?.key ? undefined : 1).findIndex((node) => isSame(node, child));
    if (at < 0) {
      old.insertBefore(child, rest[0] ?? null);
      continue;
    }
    for (const gone of rest.splice(0, at)) gone.remove();
    morph(rest.shift(), child);
  }
  for (const gone of rest) gone.remove();
}
