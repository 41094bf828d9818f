// What only the browser can do: the address, downloads, keeping tables, and coming back after a lost connection.
const KEPT_FOR = 24 * 3600 * 1000

async function download(name, packed) {
  const url = URL.createObjectURL(await unpack(packed))
  Object.assign(document.createElement("a"), { href: url, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(url), 60000)
}

// A link cannot carry an uploaded table, so the browser keeps it: for this page, and for a day if it may.
const tables = new Map()

function stored(act) {
  const answer = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }))
  const opened = async () => {
    const request = indexedDB.open("minnorm")
    request.onupgradeneeded = () => request.result.createObjectStore("tables").createIndex("until", "until")
    const store = (await answer(request)).transaction("tables", "readwrite").objectStore("tables")
    for (const id of await answer(store.index("until").getAllKeys(IDBKeyRange.upperBound(Date.now())))) store.delete(id)
    return answer(act(store))
  }
  return opened().catch(() => undefined) // storage may be blocked
}

function keep(id, packed) {
  tables.set(id, packed)
  stored((store) => store.put({ packed, until: Date.now() + KEPT_FOR }, id))
}

const kept = async (id) => tables.get(id) ?? (await stored((store) => store.get(id)))?.packed

function tableIds(query) {
  const names = new URLSearchParams(query)
  return [...new Set([names.get("table"), names.get("pin.table")])].filter(Boolean)
}

export function render({ model, view }) {
  const page = view.model.document
  let asked = 0

  const open = async (query, shown = model.query) => {
    const count = ++asked
    record.arrive(query)
    const isNew = (id) => model.opened < count - 1 || !tableIds(shown).includes(id)
    const files = (await Promise.all(tableIds(query).filter(isNew).map(kept))).filter(Boolean)
    if (count === asked) model.send_msg(JSON.stringify({ action: "open", value: query, numbers: [count], files }))
  }
  const steps = model.served ? addressSteps(open) : listedSteps(open)
  const record = recorder(steps)
  const go = (by) => (record.flush(), steps.go(by))
  const settle = () => (record.arrive(model.query), steps.replace(model.query))

  // Until the server has caught up with Back, what it says is about a step that has been left.
  model.on("query", () => model.opened === asked && record.record(model.query))
  model.on("opened", () => queueMicrotask(() => model.opened === asked && settle()))
  model.on("msg:custom", (message) => (message.keep ? keep(message.keep, message.packed) : download(message.download, message.packed)))
  addEventListener("minnorm-undo", () => go(-1))
  if (!model.served) return settle()

  onUndoKeys(window, go)
  page.on_event("connection_lost", () => (record.flush(), window.minnormOffline()))
  document.getElementById("starting")?.remove()
  const first = steps.read()
  if (location.hash || tableIds(first).length) {
    asked = -1 // nothing is recorded until the server has the whole address
    const resume = () => ((asked = 0), open(first, ""))
    page.is_idle ? resume() : page.idle.connect(resume)
  } else {
    settle()
    stored((store) => store.count()) // clears out what is older than a day
  }
}
