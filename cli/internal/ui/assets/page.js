// The server words everything. This script keeps the live part of a page up to date,
// sends its forms, and holds back a yes while the page may have moved under the pointer.

const settleTime = 1000; // milliseconds that the page must stand still before a yes

const live = document.getElementById("live");
const title = document.title;
const served = new WeakMap(); // each card's HTML as the server wrote it
let connected = false;
let settling = null;
let heldFocus = null;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function hold() {
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = null;
    enable();
  }, settleTime);
  if (document.activeElement?.matches("[data-guarded]")) heldFocus = document.activeElement;
  enable();
}

function enable() {
  const steady = connected && settling === null && !document.hidden;
  for (const button of all("[data-guarded]")) {
    const ticks = all("[name=item]", button.form);
    button.disabled = !steady || (ticks.length > 0 && !ticks.some((tick) => tick.checked));
  }
  if (!steady) return;
  if (document.activeElement === document.body) heldFocus?.focus({ preventScroll: true });
  heldFocus = null;
}

function countTicks() {
  for (const master of all("[data-all]")) {
    const ticks = all("[name=item]", master.form);
    const ticked = ticks.filter((tick) => tick.checked).length;
    const whole = ticked === ticks.length;
    master.checked = whole;
    master.indeterminate = !whole && ticked > 0;
    master.form.querySelector("[data-ticked]").textContent = whole ? ` all ${ticked}` : ` ${ticked} of ${ticks.length}`;
  }
}

function countDown() {
  for (const timer of all("[data-until]")) {
    const seconds = Math.max(0, Math.floor((timer.dataset.until - Date.now()) / 1000));
    timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    timer.classList.toggle("soon", seconds < 60);
  }
}

// keepChoices carries ticks and a reason over to a card's new version.
function keepChoices(old, card) {
  for (const input of all("[name=item], [name=reason]", card)) {
    const isTick = input.name === "item";
    const before = old.querySelector(isTick ? `[name=item][value="${input.value}"]` : "[name=reason]");
    if (before && isTick) input.checked = before.checked;
    else if (before) input.value = before.value;
  }
}

function focusOn(card) {
  (card.querySelector("#answer, [data-enter]") ?? card).focus();
}

// merge makes the live part match html, and leaves alone each card that is the same.
function merge(html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  const focused = document.activeElement?.closest("#live > *")?.id;
  const present = new Map([...live.children].map((card) => [card.id, card]));
  const arrived = [];
  const cards = [...fresh.content.children].map((card) => {
    const old = present.get(card.id);
    if (old && served.get(old) === card.outerHTML) return old;
    served.set(card, card.outerHTML);
    if (old) keepChoices(old, card);
    arrived.push({ card, isNews: card.dataset.news !== old?.dataset.news });
    return card;
  });
  const gone = [...present.values()].filter((card) => !cards.includes(card));
  if (arrived.length === 0 && gone.length === 0) return;

  gone.forEach((card) => card.remove());
  cards.forEach((card, i) => live.children[i] === card || live.insertBefore(card, live.children[i] ?? null));
  hold();
  countTicks();
  countDown();
  for (const { card, isNews } of arrived) {
    if (isNews && card.dataset.news) document.getElementById("news").textContent = card.dataset.news;
    if (card.matches("[data-focus]")) focusOn(card);
    else if (card.id === focused) card.focus({ preventScroll: true });
  }
}

function warn(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  alert.hidden = !message;
}

function setConnected(now) {
  if (now === connected) return;
  connected = now;
  hold();
}

function listen() {
  const part = encodeURIComponent(live?.dataset.part ?? "");
  const updates = new EventSource(`${document.documentElement.dataset.root}live?part=${part}`);
  const offline = document.getElementById("offline");
  let troubled = false;
  updates.onmessage = (event) => {
    const { waiting, html, problem } = JSON.parse(event.data);
    const count = document.getElementById("count");
    count.textContent = waiting;
    count.hidden = waiting === 0;
    document.title = waiting > 0 ? `(${waiting}) ${title}` : title;
    offline.hidden = true;
    if (problem || troubled) warn(problem ?? "");
    troubled = Boolean(problem);
    setConnected(!problem);
    if (html) merge(html);
  };
  updates.onerror = () => {
    setConnected(false);
    // Leaving the page ends the stream too, and that needs no word.
    setTimeout(() => (offline.hidden = connected), settleTime);
  };
  addEventListener("pagehide", () => updates.close(), { once: true });
}

async function send(event) {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  form.closest("#live > *").focus({ preventScroll: true });
  for (const secret of all("[type=password]", form)) secret.value = "";
  hold();
  warn("");
  try {
    const answer = await fetch(form.action, { method: "POST", body });
    if (!answer.ok) warn(await answer.text());
  } catch {
    warn("Your answer did not reach itda.");
  }
}

if (live) {
  for (const card of live.children) served.set(card, card.outerHTML);
  live.addEventListener("submit", send);
  live.addEventListener("change", ({ target }) => {
    if (target.matches("[data-all]")) all("[name=item]", target.form).forEach((tick) => (tick.checked = target.checked));
    countTicks();
    enable();
  });
  live.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault(); // it would reject
  });
  document.addEventListener("visibilitychange", hold);
  countTicks();
  countDown();
  setInterval(countDown, 1000);
  all("[data-focus]").forEach(focusOn);
}
addEventListener("pageshow", (event) => event.persisted && location.reload());
listen();
