// Requests to the server. A failure becomes an Error whose message is fit to show.

import { byId } from "./dom.js";

const PATIENCE_MS = 2000;
const SUBJECT = "Gefl-Subject";

let subject = null; // By this, a server that was restarted on other documents knows a stale tab.
let overdue = 0;

/** Whether the page is saying that the server does not answer. */
export const isStalled = () => overdue > 0;

function countOverdue(change) {
  overdue += change;
  byId("stalled").hidden = !overdue;
}

async function request(method, path, body) {
  const response = await fetch(`api/${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...(subject && { [SUBJECT]: subject }) },
    body: JSON.stringify(body),
    keepalive: method !== "GET", // What is being saved outlives the tab.
  }).catch(() => {
    throw new Error("The server has stopped. Earlier answers are saved; run gefl label again.");
  });
  subject ??= response.headers.get(SUBJECT);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server failed (${response.status}). Its terminal says why.`);
}

/** A late request is never given up: it may yet be saved, and the page must then show that. */
export async function call(method, path, body) {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    countOverdue(1);
  }, PATIENCE_MS);
  try {
    return await (await request(method, path, body)).json();
  } finally {
    clearTimeout(timer);
    if (isOverdue) countOverdue(-1);
  }
}

export const get = (path, query) => call("GET", `${path}?${new URLSearchParams(query)}`);

/** For what is expected to take a while, so that the page does not say that the server is stuck. */
export const getSlowly = async (path, query) =>
  (await request("GET", `${path}?${new URLSearchParams(query)}`)).json();

export async function download(name) {
  const href = URL.createObjectURL(await (await request("GET", `files/${name}`)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
