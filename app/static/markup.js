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

const base64 = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "")
    reader.readAsDataURL(file)
  })

// Keeps `el` showing model.html. Its buttons and fields send {action, value}, by their data-action.
function showMarkup(model, el) {
  const send = (message) => model.send_msg(JSON.stringify(message))
  // Past its limit only the size of a file is sent: a huge message would close the connection.
  const sendFile = async ({ action, limit }, file) =>
    send({ action, name: file.name, size: file.size, value: file.size > limit ? "" : await base64(file) })

  el.addEventListener("click", ({ target }) => {
    const button = target.closest("button")
    if (button?.dataset.copy) {
      const field = el.querySelector(button.dataset.copy)
      field.select()
      document.execCommand("copy") // unlike navigator.clipboard, this works on a plain http host
      button.textContent = "Copied"
    } else if (button?.dataset.action) {
      button.closest("details")?.removeAttribute("open")
      send({ action: button.dataset.action })
    }
  })
  el.addEventListener("change", ({ target }) => {
    if (target.type === "file") for (const file of target.files) sendFile(target.dataset, file).then(() => (target.value = ""))
    else if (target.type === "textarea") sendFile(target.dataset, new File([target.value], "Pasted table"))
    else if (target.dataset.action) send({ action: target.dataset.action, value: target.value })
  })
  el.addEventListener("keydown", ({ key }) => key === "Escape" && el.querySelector("[data-action=close]")?.click())
  let focused
  const draw = () => {
    morph(el, Object.assign(document.createElement("div"), { innerHTML: model.html }))
    for (const field of el.querySelectorAll("[data-query]")) {
      field.value = field.dataset.around.replace("#", () => new URL(`?${field.dataset.query}`, location).href)
    }
    const wanted = el.querySelector("[data-focus]"), before = focused
    focused = wanted?.dataset.focus
    // A new component joins the page a moment after it is drawn.
    if (wanted && focused !== before) requestAnimationFrame(() => wanted.focus({ preventScroll: true }))
  }
  model.on("html", draw)
  draw()
}
