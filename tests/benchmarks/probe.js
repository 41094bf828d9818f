// Times a change from setting a control's model to the end of the last paint that shows new data.
window.probe = { paints: [], shown: {}, active: 0 }
window.WebSocket = class extends WebSocket {
  constructor(...parts) {
    super(...parts)
    this.addEventListener("message", () => (probe.active = performance.now()))
  }
}
const checksum = (plot) =>
  plot.renderers
    .flatMap((renderer) => Object.values(renderer.data_source?.data ?? {}))
    .reduce((sum, column) => {
      for (const value of column[0]?.shape ? column[0] : column) sum += +value || 0
      return sum
    }, 0)

const hook = setInterval(() => {
  const view = window.Bokeh?.Models?.Plot?.prototype.default_view.prototype
  if (!view) return
  clearInterval(hook)
  const paint = view._actual_paint
  view._actual_paint = function (...parts) {
    paint.apply(this, parts)
    const t = (probe.active = performance.now()), sum = checksum(this.model), plot = this.model.title?.text + this.model.id
    if (probe.shown[plot] !== sum) probe.paints.push({ plot, t })
    probe.shown[plot] = sum
  }
}, 2)

// `act` makes the change. Waits for `plots` new pictures, and then for `quiet` ms of nothing.
probe.time = async (act, plots, quiet) => {
  const start = performance.now()
  ;[probe.paints, probe.active] = [[], start]
  act()
  while (new Set(probe.paints.map(({ plot }) => plot)).size < plots || performance.now() - probe.active < quiet) {
    if (performance.now() - start > 60000) throw Error("too few plots changed")
    await new Promise((resolve) => setTimeout(resolve, 20))
  }
  return [probe.paints[0].t - start, probe.paints.at(-1).t - start]
}

probe.move = ([word, value, plots, quiet]) => {
  const named = (text) => typeof text === "string" && text.split(" ").at(-1) === word
  const control = [...Bokeh.documents[0].all_models].find((m) => (named(m.title) || named(m.label)) && "value" in m)
  return probe.time(() => (control.value = value), plots, quiet)
}
