// The server reads a large file a slice at a time. While a page says that there is more, ask for it again.

if (matchMedia("(max-width: 60rem)").matches) document.querySelector("details[data-unused]")?.removeAttribute("open");

// Back brings a page back with its form as it was left, which is the filter of the page after it.
addEventListener("pageshow", (event) => event.persisted && document.querySelector(".filters")?.reset());

const results = document.getElementById("results");
const visible = () => new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
const isTranscript = (part) => part.matches(".columns"); // A transcript never changes, but its reader unfolds parts of it.

while (results.querySelector("[data-unfinished]")) {
  if (document.hidden) await visible();
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) {
    location.reload(); // That shows the cause.
    break;
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = results.contains(document.activeElement) && document.activeElement.href;
  const fresh = [...page.getElementById("results").children];
  if (fresh.length !== results.children.length) results.replaceChildren(...fresh);
  // Parts that have not changed stay, so that a click on one is not lost.
  else [...results.children].forEach((old, at) => old.isEqualNode(fresh[at]) || isTranscript(old) || old.replaceWith(fresh[at]));
  document.title = page.title;
  if (focused) [...results.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}
