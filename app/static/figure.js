// Shows the plots that HoloViews rendered on the server (templates), with the data in base and patch or in a frame.
const unpacked = new WeakMap()
const isTouch = matchMedia("(pointer: coarse)").matches

// Mark number -> its columns, text and colour limits.
function marks({ index, numbers }) {
  if (!unpacked.has(numbers)) {
    const column = ([start, ...shape]) => ({
      shape,
      values: new Float32Array(numbers.buffer, numbers.byteOffset + 4 * start, shape.reduce((a, b) => a * b)),
    })
    const entries = JSON.parse(index).map(([i, places, text, limits]) => [
      i,
      { columns: Object.entries(places).map(([name, place]) => [name, column(place)]), text, limits },
    ])
    unpacked.set(numbers, new Map(entries))
  }
  return unpacked.get(numbers)
}

function dataOf({ columns, text }) {
  const entries = columns.map(([name, { shape, values }]) => [name, shape.length > 1 ? [new Float32NDArray(values, shape)] : values])
  return { ...Object.fromEntries(entries), ...(text && { text }) }
}

function showPlots({ model, el: card, view }) {
  card.innerHTML = '<div></div><div class="charts"></div>'
  const [heading, el] = card.children, hub = hubOf(view)
  let picture, templates, scope, plots = [], views = [], shown = [], queue = Promise.resolve()

  const isZoomed = () => card.classList.contains("zoomed")
  const ranges = () => plots.flatMap(({ x_range: x, y_range: y }) => [x.start, x.end, y.start, y.end])
  const unzoom = () => {
    if (isZoomed()) views.forEach((each) => each.reset())
    card.classList.remove("zoomed")
  }
  showMarkup({ model, el: heading, view, more: () => ({ numbers: isZoomed() ? ranges() : [] }) })
  heading.addEventListener("click", ({ target }) => target.closest(".unzoom") && unzoom())
  const showBusy = () => card.classList.toggle("busy", model.busy)
  model.on("busy", showBusy)
  showBusy()

  const setAxis = (drawn, range, { label, limits: [start, end] }) => {
    // As a plain string, a column name with $$ in it would be set as TeX.
    if (drawn.axis_label.text !== label) drawn.axis_label = new PlainText({ text: label })
    if (range.reset_start !== start || range.reset_end !== end) {
      range.setv({ reset_start: start, reset_end: end, ...(isZoomed() ? {} : { start, end }) })
    }
  }
  const fill = () => {
    if (picture.scope !== scope) unzoom()
    scope = picture.scope
    plots.flatMap((plot) => plot.renderers).forEach((renderer, i) => {
      const layers = picture.layers(i).filter(Boolean), mark = layers.at(-1)
      if (mark === shown[i]) return
      shown[i] = mark
      renderer.glyph.color_mapper?.setv({ low: mark.limits[0], high: mark.limits[1] })
      renderer.data_source.data = Object.assign(...layers.map(dataOf))
    })
    picture.about.charts.forEach(({ caption, axes: [x, y] }, i) => {
      plots[i].title.text = caption
      if (x) setAxis(plots[i].below[0], plots[i].x_range, x)
      if (y) setAxis(plots[i].left[0], plots[i].y_range, y)
    })
  }

  const send = (gesture) => model.send_msg(JSON.stringify(gesture)), drags = paced(send, 80)
  model.on("patch", drags.answered)
  const report = (chart) => ({ x, y, sx, sy, delta_x = 0, delta_y = 0, event_name: action }) => {
    const { x_scale, y_scale } = views[chart].frame
    const pixel = [Math.abs(x_scale.invert(sx + 1) - x), Math.abs(y_scale.invert(sy + 1) - y)]
    const gesture = { action, numbers: [x, y, delta_x, delta_y, ...pixel] }
    if (action === "pan") return drags.offer(gesture)
    drags.answered()
    send(gesture)
  }

  const remove = () => views.forEach((old) => (Bokeh.index.delete(old), old.remove()))
  const rebuild = async () => {
    remove()
    card.classList.remove("zoomed")
    const { about } = picture
    templates = picture.templates
    plots = templates.plots.map(instantiate)
    views = []
    shown = []
    for (const plot of about.linked ? plots.slice(1) : []) {
      plot.x_range = plots[0].x_range
      if (plot.match_aspect) plot.y_range = plots[0].y_range
    }
    view.model.data.setv({ plots }, { sync: false }) // joins them to a document, for their events
    fill()
    el.innerHTML = about.charts.map(({ share, minor }) => `<div class="${minor ? "minor" : ""}" style="flex-grow: ${share}"></div>`).join("")
    for (const [i, plot] of plots.entries()) {
      if (isTouch) plot.toolbar.active_drag = null
      for (const action of plot.tags) plot.on_event(action, report(i))
      plot.on_event("rangesupdate", () => card.classList.add("zoomed"))
      views.push(await showPlot(plot, el.children[i], plot.tags.includes("pan")))
    }
  }

  // The three properties arrive one by one, so wait until they belong together.
  const served = () => {
    const { templates, base, patch } = model, about = patch && JSON.parse(patch.about)
    if (!templates || !about || !Object.entries(about.needs).every(([name, serial]) => model[name]?.serial === serial)) return
    return { templates, about, scope: about.scope, layers: (i) => [marks(base).get(i), marks(patch).get(i)] }
  }
  // A live frame leaves out the marks that stay, and a published one has all that it needs.
  const framed = ({ about = { charts: [] }, marks }, under) => ({
    templates: under?.templates ?? hub.templates[about.shape] ?? { plots: [] },
    about,
    scope: under?.scope,
    layers: (i) => (marks[i] ? [marks[i]] : under.layers(i)),
  })
  const draw = () => {
    const part = hub.frame?.parts[model.area], under = served()
    if (!under && !(part && hub.templates)) return
    picture = part ? framed(part, under) : under
    return templates === picture.templates ? fill() : rebuild()
  }
  const update = () => (queue = queue.then(draw).catch(console.error))
  for (const name of ["templates", "base", "patch"]) model.on(name, update)
  model.on("remove", remove)
  onHub(hub, model, "frame", update)
  // Frames are rounded to the pixel, so a zoomed plot is left to the server.
  const accepts = ({ about }) => about && about.shape === model.templates?.shape && (hub.isOffline || !isZoomed())
  enrol(hub.cards, model, model.area, { accepts })
  update()
}
