// What only the browser can do: the address, downloads, and coming back after a lost connection.
const STASH = "minnorm-experiment"

function download({ name, content }) {
  const url = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))]))
  Object.assign(document.createElement("a"), { href: url, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(url), 60000)
}

export function render({ model, view }) {
  if (!model.served) return model.on("msg:custom", download)
  let timer
  const write = () => history.replaceState(null, "", `?${model.query}`)
  // Browsers limit how often the address may change, so a drag writes it only a few times.
  const writeSoon = () => (timer ??= setTimeout(() => ((timer = undefined), write()), 150))

  // A link cannot carry an uploaded table, so this tab keeps it across a reload.
  if (new URLSearchParams(location.search).get("data") === "own") {
    const resume = () => model.send_msg(JSON.stringify({ action: "resume", value: sessionStorage.getItem(STASH) }))
    view.model.document.is_idle ? resume() : view.model.document.idle.connect(resume)
  }
  model.on("msg:custom", (message) => {
    if (message.name) return download(message)
    sessionStorage.removeItem(STASH)
    try {
      sessionStorage.setItem(STASH, message.stash)
    } catch {} // too large: after a reload the page asks for the file again
  })
  view.model.document.on_event("connection_lost", () => (write(), window.minnormOffline()))
  document.getElementById("starting")?.remove()
  model.on("query", writeSoon)
  writeSoon()
}
