// Shows the plots that HoloViews rendered on the server (templates) with the data in base and patch.
// The plots exist in the browser only, so opening a page and zooming cost the server nothing.
const { Deserializer } = Bokeh.require("core/serialization/deserializer")
const { default_resolver } = Bokeh.require("base")
const { build_view } = Bokeh.require("core/build_views")
const { PlainText } = Bokeh.require("models/text/plain_text")
const { Float32NDArray } = Bokeh.require("core/util/ndarray")

// Bokeh asks the style sheets for every colour and font at each paint, and our plots set none there.
const visuals = Bokeh.require("core/visuals/visual").VisualProperties.prototype, fromCss = visuals._get_css_value
visuals._get_css_value = function (name) {
  return this.obj.model.syncable ? fromCss.call(this, name) : ""
}

// At each paint it also rewrites every axis's style sheet, unchanged, and the browser restyles the page.
const sheet = Bokeh.require("core/dom").InlineStyleSheet.prototype, rewrite = sheet._update
sheet._update = function (css) {
  if (css !== this.css) rewrite.call(this, css)
}

let copies = 0

function instantiate(template) {
  const ids = `"id": "copy${copies++}-`
  const plot = new Deserializer(default_resolver).decode(JSON.parse(template.replaceAll('"id": "', ids)))
  for (const model of plot.references()) model.syncable = false
  return plot
}

const unpacked = new WeakMap()

// Mark number -> its columns and colour limits.
function marks({ index, numbers }) {
  if (!unpacked.has(numbers)) {
    const entries = JSON.parse(index).map(([i, columns, text, limits]) => {
      const data = text ? { text } : {}
      for (const [name, place] of Object.entries(columns)) {
        const [start, ...shape] = place.split(" ").map(Number)
        const values = new Float32Array(numbers.buffer, numbers.byteOffset + 4 * start, shape.reduce((a, b) => a * b))
        data[name] = shape.length > 1 ? [new Float32NDArray(values, shape)] : values
      }
      return [i, { data, limits }]
    })
    unpacked.set(numbers, new Map(entries))
  }
  return unpacked.get(numbers)
}

// Follow new limits unless the user has zoomed; then only Reset leads to them.
function setRange(range, [start, end]) {
  const near = (a, b) => Math.abs(a - b) <= 1e-6 * Math.abs(b) + 1e-300
  const home = range.reset_start === null || (near(range.start, range.reset_start) && near(range.end, range.reset_end))
  if (range.reset_start === start && range.reset_end === end) return
  range.setv({ reset_start: start, reset_end: end, ...(home ? { start, end } : {}) })
}

export function render({ model, el: card, view }) {
  card.innerHTML = '<div></div><div class="charts"></div>'
  const [heading, el] = card.children
  showMarkup(model, heading)
  const showBusy = () => card.classList.toggle("busy", model.busy)
  model.on("busy", showBusy)
  showBusy()
  let templates, plots = [], views = [], shown = [], queue = Promise.resolve()

  const fill = () => {
    const [base, patch] = [marks(model.base), marks(model.patch)]
    plots.flatMap((plot) => plot.renderers).forEach((renderer, i) => {
      const mark = patch.get(i) ?? base.get(i)
      if (mark === shown[i]) return
      renderer.glyph.color_mapper?.setv({ low: mark.limits[0], high: mark.limits[1] })
      renderer.data_source.data = { ...base.get(i).data, ...(shown[i] = mark).data }
    })
    model.patch.charts.forEach(({ caption, axes: [x, y] }, i) => {
      plots[i].title.text = caption
      for (const [axis, [drawn], range] of x ? [[x, plots[i].below, plots[i].x_range], [y, plots[i].left, plots[i].y_range]] : []) {
        // As a plain string, a column name with $$ in it would be set as TeX.
        if (drawn.axis_label.text !== axis.label) drawn.axis_label = new PlainText({ text: axis.label })
        setRange(range, axis.limits)
      }
    })
  }

  const send = (gesture) => model.send_msg(JSON.stringify(gesture)), drags = paced(send, 80)
  model.on("patch", drags.answered)
  const report = (chart) => (event) => {
    const { x, y, delta_x, delta_y, event_name: kind } = event
    const { x_scale, y_scale } = views[chart].frame
    const pixel = [Math.abs(x_scale.invert(event.sx + 1) - x), Math.abs(y_scale.invert(event.sy + 1) - y)]
    const gesture = { kind, chart, x, y, dx: delta_x, dy: delta_y, pixel }
    kind === "pan" ? drags.offer(gesture) : (drags.answered(), send(gesture))
  }

  const rebuild = async () => {
    for (const old of views) Bokeh.index.delete(old), old.remove()
    templates = model.templates
    ;[plots, views, shown] = [templates.plots.map(instantiate), [], []]
    for (const plot of model.patch.linked ? plots.slice(1) : []) {
      plot.x_range = plots[0].x_range
      if (plot.match_aspect) plot.y_range = plots[0].y_range
    }
    view.model.data.setv({ plots }, { sync: false }) // joins them to the page's document, for its events
    fill()
    el.innerHTML = model.patch.charts.map(({ share }) => `<div style="flex-grow: ${share}"></div>`).join("")
    for (const [i, plot] of plots.entries()) {
      for (const kind of plot.tags) plot.on_event(kind, report(i))
      views.push(await build_view(plot, { parent: null }))
      Bokeh.index.add(views[i])
      views[i].build(el.children[i])
    }
  }

  // The three properties arrive one by one, so wait until they belong together.
  const complete = () => model.patch && Object.entries(model.patch.needs).every(([name, serial]) => model[name]?.serial === serial)
  const update = () => {
    queue = queue.then(() => complete() && (templates === model.templates ? fill() : rebuild())).catch(console.error)
  }
  for (const name of ["templates", "base", "patch"]) model.on(name, update)
  model.on("remove", () => views.forEach((old) => (Bokeh.index.delete(old), old.remove())))
  update()
}
