// Every private name of BokehJS that the page uses; see ui/shortcuts.py.
const { Deserializer } = Bokeh.require("core/serialization/deserializer")
const { default_resolver } = Bokeh.require("base")
const { build_view } = Bokeh.require("core/build_views")
const { Document: BokehDocument } = Bokeh.require("document/document")
const { PlainText } = Bokeh.require("models/text/plain_text")
const { Float32NDArray } = Bokeh.require("core/util/ndarray")

let copies = 0

// A plot that exists in the browser only, so that opening a page and zooming cost the server nothing.
function instantiate(template) {
  const ids = `"id": "copy${copies++}-`
  const plot = new Deserializer(default_resolver).decode(JSON.parse(template.replaceAll('"id": "', ids)))
  for (const model of plot.references()) model.syncable = false
  return plot
}

// A plot sends events only from within a document, and a published page has none of its own.
function inDocument(plots) {
  const own = new BokehDocument()
  for (const plot of plots) own.add_root(plot)
}

// Unless the plot takes drags, a swipe over it scrolls the page.
async function showPlot(plot, el, takesDrags) {
  const view = await build_view(plot, { parent: null })
  Bokeh.index.add(view)
  view.build(el)
  view.canvas_view.events_el.style.touchAction = takesDrags ? "none" : "pan-y pinch-zoom"
  return view
}

