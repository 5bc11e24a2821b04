"use strict";
// Whatever comes from the daemon reaches the page through textContent or setAttribute, never as HTML.

const TOKEN = new URLSearchParams(location.search).get("token");
const SILENCE_MEANS_LOST_MS = 40000; // The daemon pings every 15 s
const MAX_RETRY_MS = 5000;
const WAV_HEADER_BYTES = 44;
const SAMPLE_RATE = 24000;
const MAX_SOUND_LAG_S = 3;
const OUTCOMES = {
  done: ["good", "Done"],
  partial: ["mixed", "Partly done"],
  failed: ["bad", "Failed"],
  blocked: ["mixed", "Blocked"],
  answer: ["plain", "Replied"],
  plan: ["plain", "Has a plan"],
};

const byId = (id) => document.getElementById(id);
const call = (path, options) => fetch(path, { headers: { Authorization: `Bearer ${TOKEN}` }, ...options });

let state = null;
let speaking = null;
let saidAt = 0; // When the caption that is showing was heard
let clockSkewS = 0; // A TV's clock is often wrong
const now = () => Date.now() / 1000 + clockSkewS;

// Words

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a screen reader would say it again
}

function who({ agent, project }) {
  return [agent, project].filter(Boolean).join(" in ") || "Announcement";
}

function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return `${Math.max(0, Math.floor(seconds))} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function ago(moment) {
  return now() - moment < 60 ? "just now" : `${duration(now() - moment)} ago`;
}

function verdict({ outcome, needs_user: needsUser }) {
  return needsUser && outcome !== "failed" && outcome !== "partial" ? ["wait", "Needs someone"] : OUTCOMES[outcome];
}

// A card's badge, and the time beside it.
function standing({ state, outcome, since }) {
  const elapsed = duration(now() - since);
  const isOnlyAsking = !outcome || outcome === "blocked" || outcome === "answer";
  if (state === "waiting" && isOnlyAsking) return [["wait", "Waiting"], `for ${elapsed}`];
  if (state === "waiting") return [OUTCOMES[outcome], `waiting ${elapsed}`];
  if (outcome) return [OUTCOMES[outcome], ago(since)];
  return [state === "idle" ? ["idle", "Idle"] : ["busy", "Working"], `for ${elapsed}`];
}

function setBadge(badge, [tone, label]) {
  badge.dataset.tone = tone;
  badge.querySelector("use").setAttribute("href", `#icon-${tone}`);
  setText(badge.querySelector("span"), label);
}

let noticeTimer;
function notify(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), 6000);
}

// Cards and recent briefings

// Elements are kept and not rebuilt, so that the focus and a screen reader's place survive an update.
function syncList(list, items, template, fill) {
  const kept = new Map(Array.from(list.children, (element) => [element.dataset.id, element]));
  const wanted = new Set(items.map((item) => item.id));
  kept.forEach((element, id) => wanted.has(id) || element.remove());
  items.forEach((item, index) => {
    const element = kept.get(item.id) || document.importNode(byId(template).content.firstElementChild, true);
    element.dataset.id = item.id;
    fill(element, item);
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] || null);
  });
}

function fillCard(card, session) {
  const [badge, age] = standing(session);
  card.dataset.tone = session.state === "waiting" ? "wait" : badge[0];
  card.classList.toggle("pressing", ["wait", "bad", "mixed"].includes(card.dataset.tone));
  setBadge(card.querySelector(".badge"), badge);
  setText(card.querySelector(".project"), session.project || session.agent);
  setText(card.querySelector(".agent"), session.project ? session.agent : "");
  setText(card.querySelector(".age"), age);
  setText(card.querySelector(".summary"), session.summary);
}

function fillRow(row, briefing) {
  setBadge(row.querySelector(".badge"), briefing.agent ? verdict(briefing) : ["plain", ""]);
  setText(row.querySelector(".who"), who(briefing));
  setText(row.querySelector(".age"), ago(briefing.time));
  setText(row.querySelector(".summary"), briefing.summary);
  row.querySelector("button").setAttribute("aria-label", `Replay ${who(briefing)}: ${briefing.summary}`);
}

function render() {
  if (!state) return;
  const { room, sessions, recent } = state;
  const count = (wanted) => sessions.filter((session) => session.state === wanted).length;
  const [waiting, working] = [count("waiting"), count("working")];
  const isCrowded = sessions.length > 6;
  const title = room.projects ? room.projects.join(", ") : "All projects";
  const closing = new Date((room.closes_at - clockSkewS) * 1000);
  document.title = `${waiting ? `(${waiting}) ` : ""}${title} · narrator`;
  setText(byId("projects"), title);
  setText(byId("until"), ` · open until ${closing.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" })}`);
  const tally = [waiting && `${waiting} waiting`, working && `${working} working`, isCrowded && `${sessions.length} in all`];
  setText(byId("tally"), tally.filter(Boolean).join(" · "));
  setText(byId("said"), saidAt && !speaking ? ago(saidAt) : "");
  byId("sessions").className = isCrowded ? "crowded" : sessions.length <= 4 ? "few" : "";
  syncList(byId("sessions"), sessions, "card", fillCard);
  syncList(byId("recent"), recent, "row", fillRow);
}

// The caption

function showCaption(opening, text, badge) {
  setText(byId("opening"), opening.replace(/\.$/, ""));
  setText(byId("caption"), text);
  byId("verdict").hidden = !badge;
  if (badge) setBadge(byId("verdict"), badge);
  fitCaption();
}

// As large as fits: a digest is three times as long as a briefing.
function fitCaption() {
  const words = byId("words");
  for (let fit = 1; fit > 0.4; fit -= 0.06) {
    words.style.setProperty("--fit", fit);
    if (words.scrollHeight <= words.clientHeight) break;
  }
  words.scrollTop = 0;
}

function setSpeaking(caption) {
  if (speaking) saidAt = now();
  speaking = caption;
  byId("stage").classList.toggle("speaking", Boolean(caption));
  render();
}

// Sound

const sound = {
  context: null,
  isOn: false,
  nextStart: 0,
  playing: new Map(), // By caption, a function that stops it
  lastPlayed: "",

  toggle() {
    this.isOn = !this.isOn;
    if (this.isOn) {
      if (navigator.audioSession) navigator.audioSession.type = "playback"; // Or an iPhone's mute switch silences it
      this.context = this.context || new (window.AudioContext || window.webkitAudioContext)({ sampleRate: SAMPLE_RATE });
      this.context.resume();
      if (speaking) this.play(speaking);
    } else {
      this.stopAll();
      this.lastPlayed = "";
    }
    byId("sound").classList.toggle("inviting", !this.isOn);
    byId("sound").querySelector("use").setAttribute("href", this.isOn ? "#icon-sound" : "#icon-silent");
    setText(byId("sound").querySelector("span"), this.isOn ? "Turn sound off" : "Turn sound on");
  },

  async play({ id, audio }) {
    if (!this.isOn || id === this.lastPlayed) return;
    this.lastPlayed = id;
    this.context.resume();
    // The last briefing may finish first, unless that would leave the sound far behind the caption.
    if (this.nextStart - this.context.currentTime > MAX_SOUND_LAG_S) this.stopAll();
    const download = new AbortController();
    const output = this.context.createGain();
    output.connect(this.context.destination);
    const forget = () => {
      download.abort();
      output.disconnect();
      this.playing.delete(id);
    };
    this.playing.set(id, forget);
    try {
      const response = await call(audio, { signal: download.signal });
      if (!response.ok) throw new Error(response.statusText);
      const last = await this.stream(response.body.getReader(), output);
      if (last && this.nextStart > this.context.currentTime) last.onended = forget;
      else forget();
    } catch (error) {
      if (!download.signal.aborted) notify("The sound of this briefing did not arrive.");
      forget();
    }
  },

  // Each block is played as it arrives, since the daemon is still making the rest.
  async stream(reader, output) {
    let pending = new Uint8Array(0);
    let offset = WAV_HEADER_BYTES;
    let source = null;
    for (let block = await reader.read(); !block.done; block = await reader.read()) {
      const bytes = new Uint8Array(pending.length + block.value.length);
      bytes.set(pending);
      bytes.set(block.value, pending.length);
      const count = Math.max(0, Math.floor((bytes.length - offset) / 2));
      pending = count ? bytes.slice(offset + 2 * count) : bytes;
      if (!count) continue;
      source = this.schedule(new Int16Array(bytes.buffer, offset, count), output);
      offset = 0;
    }
    return source;
  },

  schedule(samples, output) {
    const source = this.context.createBufferSource();
    const buffer = this.context.createBuffer(1, samples.length, SAMPLE_RATE);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    source.buffer = buffer;
    source.connect(output);
    if (this.nextStart < this.context.currentTime + 0.01) this.nextStart = this.context.currentTime + 0.08;
    source.start(this.nextStart);
    this.nextStart += buffer.duration;
    return source;
  },

  stopAll() {
    this.playing.forEach((stop) => stop());
    this.nextStart = 0;
  },
};

// The connection

let events = null;
let timer = null;
let retryMs = 0;
let isCatchingUp = false; // Until a connection's first state, which tells what was missed

function setConnection(tone, label) {
  byId("connection").dataset.tone = tone;
  setText(byId("connection"), label);
}

const HANDLERS = {
  ping(data) {
    clockSkewS = data.now - Date.now() / 1000;
  },
  state(data) {
    state = data;
    retryMs = 0;
    setConnection(...(data.on ? ["good", "Live"] : ["mixed", "Narration is off"]));
    const [last] = data.recent;
    if (isCatchingUp && last && last.time > saidAt) {
      saidAt = last.time;
      showCaption(who(last), last.summary, last.agent && verdict(last));
    }
    isCatchingUp = false;
    render();
  },
  caption(caption) {
    const name = caption.agent ? who(caption) : "To the room";
    setSpeaking(caption);
    showCaption(caption.opening || name, caption.text, caption.outcome && verdict(caption));
    sound.play(caption);
  },
  end({ whole }) {
    setSpeaking(null);
    if (!whole) sound.stopAll();
  },
  closed: showClosed,
};

function disconnect() {
  if (events) events.close();
  clearTimeout(timer);
  setSpeaking(null);
}

function connect() {
  disconnect();
  isCatchingUp = true;
  events = new EventSource(`/v1/events?token=${encodeURIComponent(TOKEN)}`);
  events.onerror = reconnect;
  timer = setTimeout(reconnect, SILENCE_MEANS_LOST_MS);
  Object.keys(HANDLERS).forEach((kind) =>
    events.addEventListener(kind, (event) => {
      clearTimeout(timer);
      timer = setTimeout(reconnect, SILENCE_MEANS_LOST_MS);
      HANDLERS[kind](JSON.parse(event.data));
    }),
  );
}

// EventSource would give up at the first refusal, and never notices a network that has gone silent.
async function reconnect() {
  const wasRefused = events.readyState === EventSource.CLOSED;
  disconnect();
  setConnection("bad", "Reconnecting");
  retryMs = Math.min(retryMs + 500, MAX_RETRY_MS);
  timer = setTimeout(connect, retryMs * (1 + Math.random() / 2));
  const hasExpired = state && now() > state.room.closes_at;
  const answer = wasRefused && (await call("/v1/status").catch(() => null));
  if (hasExpired || (answer && answer.status === 401)) showClosed();
}

function showClosed() {
  disconnect();
  sound.stopAll();
  state = null;
  document.title = "Closed · narrator";
  document.body.classList.add("closed");
  ["sessions", "recent", "until", "said"].forEach((id) => setText(byId(id), ""));
  setConnection("plain", "Closed");
  showCaption("The room has closed", "Ask its host for a new link.", null);
}

async function ask(path) {
  try {
    const response = await call(path, { method: "POST" });
    if (response.ok) return speaking && notify("That is next.");
    const { error } = await response.json();
    notify(`${error[0].toUpperCase()}${error.slice(1)}.`);
  } catch (error) {
    notify("The room cannot be reached just now.");
  }
}

// Start

function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").setAttribute("aria-pressed", isDark);
}

// Browsers offer this on localhost and over HTTPS only.
function keepScreenOn() {
  if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
setDark(prefersDark.matches);
byId("theme").onclick = () => setDark(!document.documentElement.classList.contains("dark"));
byId("sound").onclick = () => sound.toggle();
byId("brief").onclick = () => ask("/v1/brief");
byId("recent").onclick = ({ target }) => target.closest("button") && ask(`/v1/replay/${target.closest("li").dataset.id}`);
window.onresize = fitCaption;
document.onvisibilitychange = keepScreenOn;
keepScreenOn();
setInterval(render, 1000);
connect();
