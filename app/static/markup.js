// Changes only what differs, so that focus, open menus and a button under the pointer survive.
function morph(shown, wanted) {
  if (shown.childNodes.length !== wanted.childNodes.length) return shown.replaceChildren(...wanted.childNodes)
  ;[...wanted.childNodes].forEach((node, i) => {
    const old = shown.childNodes[i]
    if (old.isEqualNode(node)) return
    if (old.nodeName !== node.nodeName || node.nodeType !== Node.ELEMENT_NODE) return old.replaceWith(node)
    for (const name of old.getAttributeNames()) if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name)
    for (const { name, value } of node.attributes) old.setAttribute(name, value)
    const chosen = node.value
    morph(old, node)
    if (node.nodeName === "SELECT") old.value = chosen
  })
}

const LONGEST_MESSAGE = 19e6 // beyond 20 MB, Bokeh closes the connection

// Keeps `el` showing model.html. Its buttons and fields send {action, value}, by their data-action.
// A frame of a sweep fills its slots. `more` gives what else a button's message should carry.
function showMarkup({ model, el, view, more = () => ({}) }) {
  const hub = hubOf(view)
  const send = (message) => model.send_msg(JSON.stringify(message))
  let latestFile
  const sendFile = async ({ action, limit }, file) => {
    latestFile = file
    const packed = file.size > limit ? "" : await pack(file)
    if (file !== latestFile) return // a later choice has overtaken it
    send({ action, value: file.name, numbers: [file.size], files: [packed.length > LONGEST_MESSAGE ? "" : packed] })
  }

  el.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("button")
    if (!button || (clicks > 1 && button.closest("[data-once]"))) return
    if (button.dataset.copy) {
      el.querySelector(button.dataset.copy).select()
      document.execCommand("copy") // unlike navigator.clipboard, this works on a plain http host
      button.textContent = "Copied"
    } else if ("undo" in button.dataset) {
      dispatchEvent(new Event("minnorm-undo"))
    } else if (button.dataset.action) {
      button.closest("details")?.removeAttribute("open")
      if (button.dataset.action !== "close") latestFile = undefined
      send({ action: button.dataset.action, ...more() })
    }
  })
  el.addEventListener("change", async ({ target }) => {
    if (target.type === "file") {
      if (target.files.length) sendFile(target.dataset, target.files[0])
      target.value = ""
    } else if (target.type === "textarea") {
      if (target.value) sendFile(target.dataset, new File([target.value], "Pasted table"))
      target.value = "" // or the next paste would join it
    } else if (target.dataset.action) {
      send({ action: target.dataset.action, value: target.value })
    }
  })
  el.addEventListener("keydown", ({ key }) => key === "Escape" && el.querySelector("[data-action=close]")?.click())

  let focused
  const draw = () => {
    const fresh = Object.assign(document.createElement("div"), { innerHTML: model.html })
    for (const slot of fresh.querySelectorAll("[data-slot]")) {
      const part = hub.frame?.parts[slot.dataset.slot]
      if (part) slot.innerHTML = part.html
    }
    morph(el, fresh)
    for (const field of el.querySelectorAll("[data-query]")) {
      field.value = field.dataset.around.replace("#", () => addressOf(field.dataset.query))
    }
    const wanted = el.querySelector("[data-focus]"), before = focused
    focused = wanted?.dataset.focus
    // A new component joins the page a moment after it is drawn.
    if (wanted && focused !== before) requestAnimationFrame(() => wanted.focus({ preventScroll: true }))
    const tabs = el.querySelector("header nav")
    if (tabs) requestAnimationFrame(() => (tabs.scrollLeft = tabs.querySelector("[aria-pressed=true], .current").offsetLeft - tabs.clientWidth / 2))
  }
  model.on("html", draw)
  onHub(hub, model, "frame", () => model.html.includes("data-slot") && draw())
  draw()
}
