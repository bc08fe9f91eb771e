// The server reads a large file a slice at a time. While a page says that there is more, ask for it again.

if (matchMedia("(max-width: 60rem)").matches) document.querySelector("details[data-unused]")?.removeAttribute("open");

const results = document.getElementById("results");
const visible = () => new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

while (results.querySelector("[data-unfinished]")) {
  if (document.hidden) await visible();
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) {
    location.reload(); // That shows the cause.
    break;
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = results.contains(document.activeElement) && document.activeElement.href;
  results.replaceChildren(...page.getElementById("results").childNodes);
  document.title = page.title;
  if (focused) [...results.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}
