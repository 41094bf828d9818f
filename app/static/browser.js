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

// Without the server, only a slider that has frames and its Play button can do anything.
function holdStill(hub, root) {
  const isLive = (el) => el.dataset?.play || el.matches?.(".unzoom") || (hub.frames().length && el === hub.swept()?.el)
  const block = (event) => {
    const path = event.composedPath()
    if (event.key === "Tab" || path.some(isLive) || !path.some((el) => el.matches?.("button, input, select, summary, .track"))) return
    event.preventDefault()
    event.stopPropagation()
  }
  for (const name of ["pointerdown", "mousedown", "click", "keydown"]) root.addEventListener(name, block, true)
}

function withUnheard(query, hub) {
  const settings = new URLSearchParams(query)
  for (const [name, slider] of hub.sliders) {
    const value = slider.unheard()
    if (value !== undefined) settings.set(name, value === Infinity ? "inf" : value)
  }
  return settings.toString()
}

function attend({ model, view }) {
  const page = view.model.document, hub = hubOf(view)
  followSweeps(model, hub, view.root.el)
  attendToPlay(hub, view.root.el)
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
  model.on("msg:custom", (message) => {
    if (message.keep) keep(message.keep, message.packed)
    if (message.download) download(message.download, message.packed)
  })
  addEventListener("minnorm-undo", () => go(-1))
  if (!model.served) return settle()

  onUndoKeys(window, go)
  const remember = () => (record.record(withUnheard(record.last(), hub)), record.flush())
  const lose = () => {
    if (hub.isOffline) return
    hub.isOffline = true
    holdStill(hub, view.root.el)
    setInterval(remember, 500)
    window.minnormOffline(hub.frames().length ? hub.swept().name : "", remember)
  }
  page.on_event("connection_lost", lose)
  addEventListener("offline", lose) // a socket can take minutes to notice
  document.getElementById("starting")?.remove()
  const whenReady = (act) => (page.is_idle ? act() : page.idle.connect(act))
  const first = steps.read()
  if (location.hash || tableIds(first).length) {
    asked = -1 // nothing is recorded until the server has the whole address
    whenReady(() => ((asked = 0), open(first, "")))
    // A teacher leads only once the server has the whole address.
    attendToClass(model, hub, (act) => model.on("opened", act))
  } else {
    settle()
    attendToClass(model, hub, whenReady)
    stored((store) => store.count()) // clears out what is older than a day
  }
}
