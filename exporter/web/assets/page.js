// Keeps the page current and the filter in the URL. The server does the rendering and escaping.
const REFRESH_MS = 3000;
const PATIENCE_MS = 8000;

const form = document.querySelector("form");
const offline = document.getElementById("offline");
let shownAt = new Date();
let newest = 0;
let timer;

function refreshIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

async function refresh() {
  const mine = ++newest;
  const fresh = await fetchPage().catch(() => null);
  if (mine !== newest) return;
  if (fresh) show(fresh);
  offline.hidden = Boolean(fresh);
  offline.querySelector("time").textContent = shownAt.toLocaleTimeString();
  refreshIn(REFRESH_MS);
}

async function fetchPage() {
  // Built from the origin, since fetch refuses a URL with a name and password in it.
  const url = location.origin + location.pathname + location.search;
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return response.ok && page.getElementById("results") ? page : null;
}

function show(fresh) {
  shownAt = new Date();
  document.title = fresh.title;
  for (const part of document.querySelectorAll("[data-live]")) patch(part, fresh.getElementById(part.id));
}

// Touches only what differs, so that a selection, the focus and scroll positions survive.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.cloneNode().isEqualNode(fresh.cloneNode())) return old.replaceWith(fresh);
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((child, place) => (before[place] ? patch(before[place], child) : old.append(child)));
  before.slice(after.length).forEach((child) => child.remove());
}

function applyFilter(event) {
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
  refreshIn(150);
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", applyFilter);
// Browsers slow the timers of a hidden tab.
document.addEventListener("visibilitychange", () => document.hidden || refreshIn(0));
refreshIn(REFRESH_MS);
