// spec: title and help (HTML), options ([value, label] pairs), and reason (why it is disabled).
export function render({ model, el }) {
  el.innerHTML = `<div class="control menu">
    <span class="name"><label for="menu"></label><span id="tip" class="tip" role="tooltip"></span></span>
    <select id="menu" aria-describedby="tip"></select></div>`
  const [title, tip, select] = ["label", ".tip", "select"].map((name) => el.querySelector(name))
  const draw = () => {
    const { spec } = model
    title.innerHTML = spec.title
    tip.innerHTML = spec.reason || spec.help
    select.replaceChildren(...spec.options.map(([value, label]) => new Option(label, value)))
    select.disabled = Boolean(spec.reason)
    select.value = model.value
  }
  select.addEventListener("change", () => (model.value = select.value))
  model.on("spec", draw)
  model.on("value", () => (select.value = model.value))
  draw()
}
