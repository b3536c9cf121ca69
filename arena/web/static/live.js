// Keeps a served page up to date. It asks for the page again only when the store's revision changes.
"use strict";

(() => {
  const POLL_MILLISECONDS = 1000;
  let { revision, source } = document.currentScript.dataset;

  async function read(address) {
    const response = await fetch(address);
    if (response.status === 401) {
      document.getElementById("signed-out").hidden = false;
      revision = undefined;
    }
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  // Such an element is left alone for as long as the attribute keeps its value.
  const isKept = (old, fresh) => old.dataset?.keep !== undefined && old.dataset.keep === fresh.dataset?.keep;

  // It changes only what differs, so focus, selection and scrolling stay as they are.
  function patch(old, fresh) {
    if (old.isEqualNode(fresh) || isKept(old, fresh)) return;
    if (old.nodeName !== fresh.nodeName || old.nodeType !== Node.ELEMENT_NODE) {
      old.replaceWith(fresh);
      return;
    }
    // The visitor has opened or closed it, unless it is now about something else.
    if (old.dataset.about && old.dataset.about === fresh.dataset.about) fresh.open = old.open;
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    const olds = [...old.childNodes];
    const freshes = [...fresh.childNodes];
    freshes.forEach((child, index) => (olds[index] ? patch(olds[index], child) : old.append(child)));
    for (const child of olds.slice(freshes.length)) child.remove();
  }

  async function refresh(always) {
    if ((await read(source)) === revision && !always) return;
    const page = new DOMParser().parseFromString(await read(location.href), "text/html");
    if (!page.querySelector(`[data-source="${source}"]`) && source !== "revision") return; // signed out just now
    patch(document.querySelector("main"), page.querySelector("main"));
    revision = page.querySelector("[data-revision]")?.dataset.revision;
  }

  async function follow() {
    if (!document.hidden) {
      const failed = await refresh().then(() => false, () => true);
      document.getElementById("offline").hidden = !failed || !revision;
    }
    if (revision) setTimeout(follow, POLL_MILLISECONDS); // a page without one no longer follows
  }

  setTimeout(follow, POLL_MILLISECONDS);
  addEventListener("outdated", () => refresh(true).catch(() => {}));
})();
