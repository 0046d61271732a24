// Keeps a page current and its filter in the URL. The server does the rendering and escaping.
//
// While someone is reading, nothing on the page moves. The rows that have changed are marked, and a
// bar gives the new headline and offers to show the changes.
const REFRESH_MS = 3000;
const PATIENCE_MS = 8000;
// Whoever has not stirred for this long has stopped reading.
const READING_MS = 120_000;
// After a longer break, an object may have changed and changed back unseen.
const CONTINUOUS_MS = 30_000;

const form = document.querySelector("form");
const [offline, bar, pulse] = ["offline", "held", "pulse"].map((id) => document.getElementById(id));
let fetchedAt = new Date();
let shownTitle = document.title;
let wasReady = "ready" in document.body.dataset;
let stirredAt = -Infinity;
let waiting; // The newest page, while it is held back.
let isAsked = false; // Whether the reader has asked for the next page, by changing the filter.
let newest = 0;
let timer;

function refreshIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

async function refresh() {
  const mine = ++newest;
  const { page, fault } = await fetchPage().catch(() => ({ fault: "The exporter does not answer." }));
  if (mine !== newest) return;
  keepingThePlace(() => {
    if (page) take(page);
    showFault(fault);
  });
  refreshIn(REFRESH_MS);
}

async function fetchPage() {
  // Built from the origin, since fetch refuses a URL with a name and password in it.
  const url = location.origin + location.pathname + location.search;
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // The page of an object that is gone comes with a 404, and is still one of ours.
  if (page.querySelector("#unread[data-live]")) {
    const isStarting = wasReady && !("ready" in page.body.dataset);
    return isStarting ? { fault: "The exporter has restarted, and is still reading the cluster." } : { page };
  }
  if (response.status === 401) return { fault: "You are no longer signed in (401): reload to sign in." };
  return { fault: page.getElementById("error")?.textContent ?? `The answer was not this page (status ${response.status}).` };
}

function take(page) {
  if (Date.now() - fetchedAt < CONTINUOUS_MS) keepEarlierTimes(page);
  fetchedAt = new Date();
  shownTitle = page.title;
  wasReady = "ready" in page.body.dataset;
  patch(document.getElementById("unread"), page.getElementById("unread"));
  waiting = page;
  if (isAsked || !isReading()) return showWaiting();
  markChanges(page);
  tick(page);
}

function showWaiting() {
  const page = waiting;
  const hadFocus = document.activeElement.closest("#content, #held");
  for (const part of document.querySelectorAll("main [data-live]")) patch(part, page.getElementById(part.id));
  tick(page);
  waiting = undefined;
  isAsked = false;
  bar.hidden = true;
  if (hadFocus && !document.activeElement.closest("#content")) content().focus({ preventScroll: true });
}

const content = () => document.getElementById("content");

function isReading() {
  const selection = getSelection();
  if (!selection.isCollapsed && document.querySelector("main").contains(selection.anchorNode)) return true;
  const isOnARow = content().querySelector(":focus, :hover");
  return Date.now() - stirredAt < READING_MS && Boolean(scrollY > 0 || isOnARow);
}

// Each row of a page, by its key and that of its section.
function rowsOf(page) {
  const place = (row) => row.parentNode.closest("[data-part], [id]");
  const rows = [...page.querySelectorAll("main [data-key]")];
  return new Map(rows.map((row) => [`${place(row).dataset.part ?? place(row).id} ${row.dataset.key}`, row]));
}

// Its text, less the times, which change at every refresh.
function wording(node) {
  const copy = node.cloneNode(true);
  copy.querySelectorAll("[data-ago], [data-since], button").forEach((each) => each.remove());
  return copy.textContent.replace(/\s+/g, " ");
}

function markChanges(page) {
  const [shown, fresh] = [rowsOf(document), rowsOf(page)];
  let changes = [...fresh.keys()].filter((key) => !shown.has(key)).length;
  for (const [key, row] of shown) {
    const now = fresh.get(key);
    const isSame = now && wording(now) === wording(row);
    const verdict = now?.dataset.verdict;
    if (isSame) delete row.dataset.outdated;
    else row.dataset.outdated = !now ? "no longer listed here" : verdict === row.dataset.verdict ? "changed" : `now ${verdict}`;
    changes += !isSame;
  }
  const parts = [...document.querySelectorAll("main [data-live]")];
  changes ||= Number(parts.some((part) => wording(part) !== wording(page.getElementById(part.id))));
  const headline = page.querySelector("#overview h1")?.textContent.trim();
  const text = `${changes} change${changes === 1 ? "" : "s"} while you read.${headline ? ` Now: ${headline}.` : ""}`;
  if (bar.firstChild.textContent !== text) bar.firstChild.textContent = text;
  bar.hidden = !changes;
}

// Each replica of the exporter has its own idea of since when. The one that has seen more is kept.
function keepEarlierTimes(page) {
  const key = (node) => `${node.closest("[data-key]")?.dataset.key} ${node.dataset.of}`;
  const known = new Map([...(waiting ?? document).querySelectorAll("[data-since]")].map((node) => [key(node), node]));
  for (const node of page.querySelectorAll("[data-since]")) {
    const earlier = known.get(key(node));
    if (earlier && Number(earlier.dataset.since) < Number(node.dataset.since)) node.replaceWith(earlier.cloneNode(true));
  }
}

// As `duration` in exporter/util/text.py.
function duration(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  return hours ? `${hours} h ${minutes} min` : minutes ? `${minutes} min` : `${seconds} s`;
}

function tick(page) {
  const selection = getSelection();
  for (const node of document.querySelectorAll("[data-ago]")) {
    const text = duration(Math.max(page.body.dataset.now - node.dataset.ago, 0));
    if (node.firstChild.data !== text && !selection.containsNode(node, true)) node.firstChild.data = text;
  }
}

function showFault(fault) {
  offline.hidden = !fault;
  pulse.hidden = Boolean(fault);
  // A screen reader would say the same warning again each time that it was written.
  if (offline.firstChild.textContent !== (fault ?? "")) offline.firstChild.textContent = fault ?? "";
  offline.querySelector("time").textContent = fetchedAt.toLocaleTimeString();
  document.title = fault && !shownTitle.startsWith("Stale: ") ? `Stale: ${shownTitle}` : shownTitle;
}

// A warning at the top is never held back, so the page is scrolled by as much as that moves it.
function keepingThePlace(change) {
  const top = () => document.querySelector("main").getBoundingClientRect().top;
  const before = top();
  change();
  if (scrollY > 0) scrollBy(0, top() - before);
}

// Touches only what differs. A row is matched by its object, and any other node by its tag.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  for (const name of old.getAttributeNames()) name === "open" || fresh.hasAttribute(name) || old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.getAttribute(name) === value || old.setAttribute(name, value);

  const key = (node) => `${node.nodeName} ${node.id} ${node.dataset?.key ?? node.dataset?.part}`;
  const spare = new Map();
  for (const node of old.childNodes) spare.set(key(node), [...(spare.get(key(node)) ?? []), node]);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(key(node))?.shift();
    if (match) patch(match, node);
    return match ?? node;
  });
  [...spare.values()].flat().forEach((node) => node.remove());
  arrange(old, wanted);
}

// Moving a node drops its focus, so the one that has it stays, and the rest move.
function arrange(parent, nodes) {
  const stays = (node) => node.parentNode === parent;
  const holder = nodes.findIndex((node) => stays(node) && node.contains(document.activeElement));
  const pin = holder >= 0 ? holder : nodes.findIndex(stays);
  if (pin < 0) return parent.append(...nodes);
  for (let place = pin - 1; place >= 0; place--) {
    if (nodes[place + 1].previousSibling !== nodes[place]) nodes[place + 1].before(nodes[place]);
  }
  for (let place = pin + 1; place < nodes.length; place++) {
    if (nodes[place - 1].nextSibling !== nodes[place]) nodes[place - 1].after(nodes[place]);
  }
}

function askForPage(delay) {
  isAsked = true;
  newest++;
  refreshIn(delay);
}

// All the letters of one search make one entry in the history, so that Back undoes it whole.
let typing = false;
function applyFilter(event) {
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const isLetter = event.type === "input" && event.target.matches("input");
  if (query !== location.search.slice(1)) {
    history[isLetter && typing ? "replaceState" : "pushState"](null, "", query ? `?${query}` : location.pathname);
  }
  typing = isLetter;
  askForPage(150);
}

function restoreFilter() {
  typing = false;
  const query = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
  askForPage(0);
}

function copy(button) {
  getSelection().selectAllChildren(button.parentNode.querySelector("code"));
  // A page that comes over plain HTTP from another host has no navigator.clipboard.
  const copied = document.execCommand("copy");
  document.getElementById("announcement").textContent = copied ? "Copied." : "Press Ctrl-C to copy.";
  if (!copied) return;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
  // Whoever runs the command then wants to see its effect.
  getSelection().removeAllRanges();
  stirredAt = -Infinity;
}

if (form) {
  form.addEventListener("input", applyFilter);
  form.addEventListener("submit", applyFilter);
  form.addEventListener("focusout", () => (typing = false));
  addEventListener("popstate", restoreFilter);
}
for (const name of ["pointermove", "pointerdown", "keydown", "scroll", "focusin"]) {
  addEventListener(name, () => (stirredAt = Date.now()), { passive: true });
}
document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
bar.querySelector("button").addEventListener("click", () => waiting && showWaiting());
if (document.querySelector("main [data-live]")) {
  pulse.hidden = false;
  // Browsers slow the timers of a hidden tab.
  document.addEventListener("visibilitychange", () => document.hidden || refreshIn(0));
  refreshIn(REFRESH_MS);
}
