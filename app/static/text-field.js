// spec: title and help (HTML), and reason (why it is disabled). A refused text stays, to be corrected.
export function render({ model, el }) {
  el.innerHTML = `<div class="control menu">
    <span class="name"><label for="text"></label><span id="tip" class="tip" role="tooltip"></span></span>
    <input id="text" type="text" class="wide" autocomplete="off" spellcheck="false" aria-describedby="tip"></div>`
  const [title, tip, input] = ["label", ".tip", "input"].map((name) => el.querySelector(name))
  const draw = () => {
    title.innerHTML = model.spec.title
    tip.innerHTML = model.spec.reason || model.spec.help
    input.disabled = Boolean(model.spec.reason)
    input.value = model.value
  }
  input.addEventListener("change", () => model.send_msg(JSON.stringify({ value: input.value.slice(0, 1000) })))
  model.on("spec", draw)
  model.on("value", draw)
  draw()
}
