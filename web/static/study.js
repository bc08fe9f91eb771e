// Sends the forms without leaving the page, so that the focus, a phone's keyboard and a screen reader keep their place.
// The server writes all the HTML, and the page works without this script.

const UNREACHABLE = "The server cannot be reached. Your earlier turns are saved.";
const byId = (id, page = document) => page.getElementById(id);
const phase = () => byId("talk")?.dataset.phase;
const resizes = new ResizeObserver(scrollDown);
let posts = 0;
let posting = false;
let waiting = false;
let typedAhead = "";

function warn(text) {
  byId("notice")?.remove();
  byId("status").prepend(Object.assign(document.createElement("p"), { id: "notice", className: "warning", textContent: text }));
}

function scrollDown() {
  byId("scroll")?.scrollTo(0, byId("scroll").scrollHeight);
}

// Leaves the children that are unchanged in place, so that a screen reader reads only the new ones.
function patch(id, page) {
  const [old, fresh] = [byId(id), byId(id, page)];
  if (!old || !fresh) return;
  const children = [...fresh.children];
  let same = 0;
  while (same < children.length && old.children[same]?.isEqualNode(children[same])) same++;
  for (const child of [...old.children].slice(same)) child.remove();
  old.append(...children.slice(same));
}

function update(page) {
  const [controls, fresh, focused] = [byId("controls"), byId("controls", page), document.activeElement];
  Object.assign(byId("talk").dataset, byId("talk", page).dataset);
  for (const id of ["log", "status", "found"]) patch(id, page);
  if (controls.dataset.kind === fresh.dataset.kind) {
    for (const id of ["examples", "leave"]) patch(id, page);
    if (!focused.isConnected) byId("text")?.focus();
  } else {
    typedAhead = byId("text")?.value ?? typedAhead;
    controls.replaceWith(fresh);
    if (byId("text")) byId("text").value += typedAhead;
    fresh.querySelector("[autofocus]")?.focus();
  }
  for (const step of document.getElementsByName("step")) step.value = byId("talk").dataset.step;
  scrollDown();
  byId("found")?.scrollTo(0, 0);
  byId(focused.closest(".lookup") ? "found" : "controls").scrollIntoView({ block: "nearest" });
}

function show(page) {
  if (byId("talk", page)?.dataset.position === byId("talk").dataset.position) return update(page);
  document.title = page.title;
  document.body.replaceChildren(...page.body.children);
  typedAhead = "";
  (document.querySelector("[autofocus]") ?? byId("main")).focus();
  scrollTo(0, 0);
  if (byId("scroll")) resizes.observe(byId("scroll"));
}

// Returns the answer's page, and whether the request was accepted. With no page, `problem` says why.
async function request(url, options) {
  try {
    const response = await fetch(url, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (byId("main", page) && !byId("problem", page)) return { page, ok: response.ok };
    return { problem: byId("problem", page)?.textContent ?? UNREACHABLE };
  } catch {
    return { problem: UNREACHABLE };
  }
}

async function awaitPartner() {
  if (waiting) return;
  waiting = true;
  while (phase() === "wait" && !posting) {
    const before = posts;
    const { page, problem } = await request("/wait");
    if (before !== posts) continue; // A form was sent meanwhile, so this page may be out of date.
    if (page) {
      if (byId("notice") && byId("notice").dataset.kept) byId("status", page)?.prepend(byId("notice").cloneNode(true));
      show(page);
    } else {
      warn(problem);
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
  waiting = false;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.closest("#talk")) return;
  event.preventDefault();
  if (form.id === "examples") {
    byId("text").value = event.submitter.value;
    form.closest("details").open = false;
    return byId("text").focus();
  }
  if (posting || (phase() === "wait" && !form.closest(".correct"))) return;
  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
  posting = true;
  posts++;
  const { page, ok, problem } = await request(form.action, { method: "POST", body });
  posting = false;
  if (ok && body.has("text") && form.text.value.startsWith(body.get("text"))) {
    form.text.value = form.text.value.slice(body.get("text").length);
  }
  if (page) show(page);
  else warn(problem);
  if (page && byId("notice")) byId("notice").dataset.kept = "yes";
  await awaitPartner();
});

resizes.observe(byId("scroll"));
await awaitPartner();
