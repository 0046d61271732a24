// Keeps a page current and its filter in the URL. The server does the rendering and escaping.
const REFRESH_MS = 3000;
const PATIENCE_MS = 8000;

const form = document.querySelector("form");
const offline = document.getElementById("offline");
let shownAt = new Date();
let shownTitle = document.title;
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
    if (page) show(page);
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
  if (page.querySelector("#unread[data-live]")) return { page };
  if (response.status === 401) return { fault: "You are no longer signed in (401): reload to sign in." };
  return { fault: `The answer was not this page (status ${response.status}).` };
}

function show(page) {
  shownAt = new Date();
  shownTitle = page.title;
  for (const part of document.querySelectorAll("[data-live]")) patch(part, page.getElementById(part.id));
}

function showFault(fault) {
  offline.hidden = !fault;
  // A screen reader would say the same warning again each time that it was written.
  if (offline.firstChild.textContent !== (fault ?? "")) offline.firstChild.textContent = fault ?? "";
  offline.querySelector("time").textContent = shownAt.toLocaleTimeString();
  document.title = fault && !shownTitle.startsWith("Stale: ") ? `Stale: ${shownTitle}` : shownTitle;
}

// The node that has the selection, or else the focus.
function held() {
  const selection = getSelection();
  return selection.isCollapsed ? document.activeElement : selection.anchorNode;
}

// Scrolls so that the row being read stays where it is, while rows above it come and go.
function keepingThePlace(change) {
  const top = (row) => row.getBoundingClientRect().top;
  const inView = [...document.querySelectorAll("#content [data-key]")]
    .filter((row) => top(row) >= 0 && top(row) < innerHeight);
  const rows = [...inView.filter((row) => row.contains(held())), ...inView];
  const before = rows.map((row) => ({ row, top: top(row), look: row.className }));
  change();
  // A row whose state changed has moved for that reason, so the view does not follow it.
  const kept = before.find(({ row, look }) => row.isConnected && row.className === look);
  if (kept && scrollY > 0) scrollBy(0, top(kept.row) - kept.top);
}

// Touches only what differs. A row is matched by its object, and any other node by its tag.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  for (const name of old.getAttributeNames()) fresh.hasAttribute(name) || old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.getAttribute(name) === value || old.setAttribute(name, value);

  const key = (node) => `${node.nodeName} ${node.id} ${node.dataset?.key}`;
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

// Moving a node drops its selection and focus, so the one that has them stays, and the rest move.
function arrange(parent, nodes) {
  const stays = (node) => node.parentNode === parent;
  const holder = nodes.findIndex((node) => stays(node) && node.contains(held()));
  const pin = holder >= 0 ? holder : nodes.findIndex(stays);
  if (pin < 0) return parent.append(...nodes);
  for (let place = pin - 1; place >= 0; place--) {
    if (nodes[place + 1].previousSibling !== nodes[place]) nodes[place + 1].before(nodes[place]);
  }
  for (let place = pin + 1; place < nodes.length; place++) {
    if (nodes[place - 1].nextSibling !== nodes[place]) nodes[place - 1].after(nodes[place]);
  }
}

// All the letters of one search make one entry in the history, so that Back undoes it whole.
let typing = false;

function applyFilter(event) {
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const isLetter = event.type === "input" && event.target.name === "q";
  if (query !== location.search.slice(1)) {
    history[isLetter && typing ? "replaceState" : "pushState"](null, "", query ? `?${query}` : location.pathname);
  }
  typing = isLetter;
  newest++;
  refreshIn(150);
}

function restoreFilter() {
  typing = false;
  const query = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
  refreshIn(0);
}

function copy(button) {
  const code = button.parentNode.querySelector("code");
  getSelection().selectAllChildren(code);
  // A page that comes over plain HTTP from another host has no navigator.clipboard.
  const copied = document.execCommand("copy");
  document.getElementById("announcement").textContent = copied ? "Copied." : "Press Ctrl-C to copy.";
  if (copied) button.textContent = "Copied";
}

if (form) {
  form.addEventListener("input", applyFilter);
  form.addEventListener("submit", applyFilter);
  form.addEventListener("focusout", () => (typing = false));
  addEventListener("popstate", restoreFilter);
}
document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
// Browsers slow the timers of a hidden tab.
document.addEventListener("visibilitychange", () => document.hidden || refreshIn(0));
refreshIn(REFRESH_MS);
