// Sends the forms without leaving the page, so that the focus, a phone's keyboard and a screen reader keep their place.
// The server writes all the HTML, and the page works without this script.

const byId = (id, page = document) => page.getElementById(id);
const talk = byId("talk");
let busy = false;

function warn(text) {
  byId("status").replaceChildren(Object.assign(document.createElement("p"), { className: "warning", textContent: text }));
}

function scrollDown() {
  byId("scroll").scrollTop = byId("scroll").scrollHeight;
}

function update(page) {
  const [controls, fresh] = [byId("controls"), byId("controls", page)];
  talk.dataset.phase = byId("talk", page).dataset.phase;
  byId("log").append(...[...byId("log", page).children].slice(byId("log").children.length));
  byId("status").replaceChildren(...byId("status", page).childNodes);
  if (controls.dataset.kind === fresh.dataset.kind) {
    for (const step of controls.querySelectorAll("[name=step]")) step.value = fresh.querySelector("[name=step]").value;
    byId("examples")?.replaceChildren(...byId("examples", page).childNodes);
  } else {
    controls.replaceWith(fresh);
    fresh.querySelector("[autofocus]")?.focus();
  }
  scrollDown();
  byId("controls").scrollIntoView({ block: "nearest" });
}

// Returns whether the request got through.
async function request(url, options) {
  let response, page;
  try {
    response = await fetch(url, options);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    warn("The server cannot be reached. Your earlier turns are saved.");
    return false;
  }
  if (!response.ok) {
    warn(byId("problem", page)?.textContent ?? "The server cannot be reached. Your earlier turns are saved.");
  } else if (byId("talk", page)?.dataset.position === talk.dataset.position) {
    update(page);
  } else {
    talk.dataset.phase = "leaving";
    location.replace("/");
  }
  return response.ok;
}

async function awaitPartner() {
  while (talk.dataset.phase === "wait") {
    if (!(await request("/wait"))) await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

talk.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (busy || ["wait", "leaving"].includes(talk.dataset.phase)) return;
  const [form, typed] = [event.target, byId("text")?.value];
  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, "");
  busy = true;
  const sent = await request(form.action, { method: "POST", body });
  busy = false;
  if (sent && form.id === "say" && form.text.value.startsWith(typed)) form.text.value = form.text.value.slice(typed.length);
  await awaitPartner();
});

talk.addEventListener("click", (event) => {
  if (!event.target.matches("#examples button")) return;
  byId("text").value = event.target.textContent;
  event.target.closest("details").open = false;
  byId("text").focus();
});

new ResizeObserver(scrollDown).observe(byId("scroll"));
await awaitPartner();
