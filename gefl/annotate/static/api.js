// Requests to the server. A failure becomes an Error whose message is fit to show.

export async function request(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server has stopped. Earlier answers are saved; run gefl label again.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server failed (${response.status}). Its terminal says why.`);
}

export const call = async (...args) => (await request(...args)).json();

export async function download(name) {
  const href = URL.createObjectURL(await (await request("GET", name)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
