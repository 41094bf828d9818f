// A published page: the dashboard's own components, fed from frames instead of from a server.
const content = JSON.parse(document.getElementById("content").textContent)
const root = {}, hub = Object.assign(hubOf({ root }), { isOffline: true, templates: content.templates })

function shadowed(classes, ...sheets) {
  const host = Object.assign(document.createElement("div"), { className: classes })
  const css = ":host { display: flex; flex-direction: column; position: relative }" + sheets.map((name) => content.sheets[name]).join("")
  host.attachShadow({ mode: "open" }).append(Object.assign(document.createElement("style"), { textContent: css }))
  return host
}

const kept = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key)
const box = (classes) => shadowed(classes, "layout", "published")

function fill(host, children) {
  const [style, ...present] = host.shadowRoot.children, wanted = children.filter(Boolean)
  if (wanted.length !== present.length || wanted.some((child, i) => child !== present[i])) host.shadowRoot.replaceChildren(style, ...wanted)
  return host
}

// Stands in for Panel's model of a component. `update` sets its properties, and returns its element.
function component(show, classes, sheets, onMessage = () => {}) {
  const host = shadowed(classes, ...sheets), el = host.shadowRoot.appendChild(document.createElement("div"))
  const changes = new EventTarget()
  const model = { on: (name, act) => changes.addEventListener(name, act), send_msg: (text) => onMessage(JSON.parse(text)) }
  let isShown = false
  return (properties) => {
    Object.assign(model, properties)
    if (isShown) Object.keys(properties).forEach((name) => changes.dispatchEvent(new Event(name)))
    else show({ model, el, view: { root, model: { data: { setv: ({ plots }) => inDocument(plots) } } } })
    isShown = true
    return host
  }
}

let frames = [], place = 0, turn = 0
const chosen = content.counts.map(() => 0), reels = new Map(), cards = new Map()
const slider = () => hub.sliders.get(content.stages[place].slider.spec?.name)

hub.take = (name, value, from) => {
  const frame = nearestFrame(frames, value, from)
  if (frame) showFrame(hub, frame)
  return frame?.value
}

function choose({ action, value }) {
  chosen[action.split(" ")[1]] = Number(value)
  enter(chosen.reduce((sum, each, i) => sum * content.counts[i] + each, 0), hub.frame.value)
}

const votes = new Map()
const showStep = ({ question, markups }) => parts.step({ html: markups[(votes.get(question) ?? -1) + 1] })

function walk({ action }) {
  if (action.startsWith("vote")) {
    votes.set(content.steps[place].question, Number(action.split(" ")[1]))
    return showStep(content.steps[place])
  }
  const wanted = place + (action.startsWith("back") ? -1 : 1)
  enter(wanted)
  if (location.protocol !== "about:") history.replaceState(null, "", `#${wanted + 1}`) // so that a reload stays here
}

const tapped = ({ action, numbers: [x] }) => action === "tap" && slider()?.set(x)
const parts = {
  page: box("page"),
  controls: box("controls"),
  stage: box("stage"),
  view: box("view"),
  figures: box("figures"),
  strip: component(showMarkup, "strip", ["text"]),
  formula: component(showMarkup, "tools", ["text"]),
  play: component(showMarkup, "play", ["text"]),
  menus: component(showMarkup, "options", ["text", "sheet"], choose),
  step: component(showMarkup, "lesson", ["text", "sheet"], walk),
}
const sliders = new Map()
const card = (area) =>
  kept(cards, area, () => component(showPlots, `card ${area}`, ["text", "figure"], tapped))({ area, busy: false, html: `<div data-slot="${area}"></div>` })

async function enter(wanted, value) {
  const stage = content.stages[wanted], count = ++turn
  const found = await kept(reels, wanted, () => readReel(stage.reel))
  if (count !== turn) return
  place = wanted
  frames = found
  value ??= Number(stage.value)
  hub.take("", value)

  const plots = stage.cards.map(card), control = stage.slider
  parts.view.className = stage.study ? "view study" : stage.isWhole ? "view explore" : "view"
  parts.figures.className = stage.isWhole ? `figures ${stage.study}` : "figures"
  fill(parts.figures, stage.study ? plots : [])
  fill(parts.view, [stage.strip && parts.strip({ html: stage.strip }), stage.formula && parts.formula({ html: stage.formula }), ...(stage.study ? [parts.figures] : plots)])
  fill(parts.stage, [content.steps.length && showStep(content.steps[place]), parts.view])
  fill(parts.controls, [
    control && kept(sliders, control.spec.name, () => component(showSlider, "slider", ["control"]))(control),
    control && parts.play({ html: control.play }),
    content.menus && (parts.options ??= parts.menus({ html: content.menus })),
  ]).hidden = !control && !content.menus
  pageStyle.textContent = pageSheets + stage.style
  slider()?.set(value)
}

const pageStyle = parts.page.shadowRoot.firstChild, pageSheets = pageStyle.textContent
const enterStep = () => enter(content.steps[location.hash.slice(1) - 1] ? location.hash.slice(1) - 1 : 0)
document.body.append(fill(parts.page, [parts.controls, parts.stage]))
attendToPlay(hub, parts.page)
if (content.steps.length) addEventListener("hashchange", enterStep)
enterStep()
