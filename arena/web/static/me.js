// A contestant's own page: signs in with a personal link, uploads, and goes back to a version.
"use strict";

(() => {
  const problem = document.getElementById("problem");
  const { session = "session" } = document.currentScript.dataset; // the organiser's page has its own

  function tell(text) {
    const code = (textContent) => Object.assign(document.createElement("code"), { textContent });
    problem.replaceChildren(...text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? code(piece) : piece)));
    problem.hidden = !text;
    if (text) problem.scrollIntoView({ block: "nearest" });
  }

  // Tells whether the host took it. No other site can send the header X-Arena.
  async function send(method, address, body, headers) {
    tell("");
    try {
      const response = await fetch(address, { method, body, headers: { "X-Arena": "1", ...headers } });
      if (response.ok) return true;
      const answer = await response.json().catch(() => ({}));
      tell(answer.error ?? `The server answers with ${response.status}; try again.`);
    } catch {
      tell("That did not reach the server. Check your connection, choose any file anew, and try again.");
    }
    return false;
  }

  async function signIn() {
    const token = location.hash.match(/^#token=(\w*)/)?.[1];
    if (token === undefined) return;
    history.replaceState(null, "", location.pathname); // so that no bookmark or screenshot has it
    if (await send("POST", session, null, { Authorization: `Bearer ${token}` })) location.reload();
  }

  async function upload(form) {
    if (form.elements.file.files[0].size > Number(form.dataset.size)) return tell(form.dataset.tooLarge);
    const button = form.querySelector("button");
    Object.assign(button, { disabled: true, textContent: "Sending…" });
    if (await send("POST", "api/submissions", new FormData(form))) form.reset();
    Object.assign(button, { disabled: false, textContent: "Upload" });
  }

  async function goBack(version) {
    if (!confirm(`Go back to version ${version}? This counts as an upload.`)) return;
    await send("POST", "api/submissions", new URLSearchParams({ version }));
  }

  // On the document, since live.js may replace the elements.
  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    await upload(event.target);
    dispatchEvent(new Event("outdated"));
  });
  document.addEventListener("click", async ({ target }) => {
    if (target.id === "sign-out" && (await send("DELETE", session))) location.reload();
    if (target.dataset.backTo) await goBack(target.dataset.backTo);
    else if ("renew" in target.dataset) target.closest("[data-keep]").removeAttribute("data-keep");
    else return;
    dispatchEvent(new Event("outdated"));
  });
  addEventListener("hashchange", signIn);
  signIn();
})();
