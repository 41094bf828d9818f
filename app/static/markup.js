// Keeps `el` showing model.html. A click on anything with a data-action sends that action.
function showMarkup(model, el) {
  const draw = () => {
    const focused = el.getRootNode().activeElement?.dataset.action
    el.innerHTML = model.html
    if (focused) el.querySelector(`[data-action="${CSS.escape(focused)}"]`)?.focus()
  }
  el.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action
    if (action) model.send_msg(action)
  })
  model.on("html", draw)
  draw()
}
