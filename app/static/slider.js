// spec: name; title and help (HTML); low, high and step; reason (why it is disabled);
// pivot: a value round which the track is stretched; decades: a log track whose left end is 0;
// infinite: absent, or whether the value is ∞ now; actual: what the box shows, if not the value.
function track({ low, high, step, pivot, decades }) {
  if (decades) {
    return {
      position: (v) => Math.max(0, 1 + Math.log10(v / high) / decades),
      value: (t) => (t > 0 ? Number((high * 10 ** ((t - 1) * decades)).toPrecision(1)) : 0),
      next: (v, by) => (v || by < 0 ? Number((v * 10 ** by).toPrecision(1)) : high / 10 ** decades),
    }
  }
  const warp = pivot === undefined ? (v) => v : (v) => Math.asinh((v - pivot) / 5)
  const unwarp = pivot === undefined ? (w) => w : (w) => pivot + 5 * Math.sinh(w)
  const snap = (v) => Number((Math.round(v / step) * step).toFixed(6))
  return {
    position: (v) => (warp(v) - warp(low)) / (warp(high) - warp(low)),
    value: (t) => snap(unwarp(warp(low) + t * (warp(high) - warp(low)))),
    next: (v, by) => snap(v + by * step),
  }
}

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }

const SLOP = 6 // pixels
const THUMB = 16
const REST = 200 // ms for which a value from a sweep must stand before the server is told

// A native range jumps as soon as a finger lands, even one that goes on to scroll.
function onSidewaysTouch(el, move) {
  let start, isDragging
  const follow = ({ clientX }) => {
    const { left, width } = el.getBoundingClientRect()
    move(Math.min(Math.max((clientX - left - THUMB / 2) / (width - THUMB), 0), 1))
  }
  el.addEventListener("pointerdown", (event) => {
    start = event.target === el ? event : undefined
    isDragging = false
    if (start) el.setPointerCapture(event.pointerId)
  })
  el.addEventListener("pointermove", (event) => {
    if (!start) return
    const across = Math.abs(event.clientX - start.clientX)
    isDragging ||= across > SLOP && across > Math.abs(event.clientY - start.clientY)
    if (isDragging) follow(event)
  })
  el.addEventListener("pointerup", (event) => {
    if (start && Math.abs(event.clientY - start.clientY) <= SLOP) follow(event)
    start = undefined
  })
  el.addEventListener("pointercancel", () => (start = undefined))
}

function showSlider({ model, el, view }) {
  el.innerHTML = `<div class="control">
    <span class="name"><label for="range"></label><span id="tip" class="tip" role="tooltip"></span></span>
    <input type="text" inputmode="decimal" autocomplete="off" aria-describedby="tip">
    <button type="button">∞</button>
    <span class="track"><input id="range" type="range" min="0" max="1" step="any" aria-describedby="tip"></span>
    <i class="pivot" aria-hidden="true"></i></div>`
  const [title, tip, typed, infinity, range, pivot] = ["label", ".tip", "[type=text]", "button", "#range", "i"].map(
    (name) => el.querySelector(name),
  )
  const hub = hubOf(view)
  let held, resting // a value that a sweep shows, and that the server has not been told
  let led // a value that a sweep shows for the teacher, ahead of the server
  let isUnheard = false
  let typing = false // a late answer from the server must not wipe what is being typed
  const moves = paced((value) => (value === model.value ? moves.answered() : ((isUnheard = true), (model.value = value))), 500)
  const current = () => held ?? led ?? moves.waiting ?? (model.spec.infinite && !moves.isBusy() ? Infinity : model.value)
  const send = (value) => {
    moves.waiting = undefined // it is older, and must not arrive later
    model.send_msg(JSON.stringify({ action: "type", value: `${value}`.slice(0, 100) }))
  }
  const tell = (value) => {
    held = void clearTimeout(resting)
    if (value === model.value && model.spec.infinite) send(value)
    moves.offer(value)
  }
  const flush = () => held === undefined || hub.isOffline || tell(held)

  const show = () => {
    const { spec } = model, isInfinite = current() === Infinity
    const value = moves.isBusy() ? current() : (spec.actual ?? current())
    const position = isInfinite ? 1 : Math.min(1, track(spec).position(spec.reason ? value : current()))
    range.value = position
    range.style.setProperty("--filled", `${100 * position}%`)
    const text = isInfinite ? "∞" : value > 0 && value < 1e-3 ? value.toExponential() : value
    if (!typing) typed.value = text
    typed.toggleAttribute("data-settled", !typing) // then Ctrl-Z is the page's, and not the box's
    range.setAttribute("aria-valuetext", text)
    infinity.setAttribute("aria-pressed", isInfinite)
  }
  const draw = () => {
    const { spec, label } = model
    title.innerHTML = spec.title
    tip.innerHTML = spec.reason || spec.help
    range.setAttribute("aria-label", label)
    typed.setAttribute("aria-label", `${label}, typed`)
    infinity.setAttribute("aria-label", `${label}, infinite`)
    infinity.hidden = spec.infinite === undefined
    for (const input of [typed, infinity, range]) input.disabled = Boolean(spec.reason)
    pivot.textContent = spec.mark ?? ""
    pivot.style.setProperty("--at", spec.mark ? track(spec).position(spec.pivot) : 0)
    show()
  }
  // `from` is given for a step, which must not end where it began.
  const set = (value, from) => {
    if (value < Infinity) value = Math.min(Math.max(value, model.spec.low), Math.max(model.spec.high, model.value))
    const shown = hub.take(model.spec.name, value, from)
    led = undefined
    if (shown !== undefined) {
      held = shown
      clearTimeout(resting)
      resting = setTimeout(flush, REST)
    } else if (!hub.isOffline) {
      tell(value)
    }
    show()
  }
  const enter = (text) => (hub.isOffline ? set(/inf|∞/i.test(text) ? Infinity : parseFloat(text)) : (flush(), send(text)))

  range.addEventListener("input", () => set(track(model.spec).value(Number(range.value))))
  range.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return
    event.preventDefault()
    const by = KEYS[event.key]
    if (current() < Infinity) set(track(model.spec).next(current(), by), current())
    else if (by < 0) set(model.spec.high)
  })
  onSidewaysTouch(range.parentNode, (share) => model.spec.reason || set(track(model.spec).value(share)))
  range.parentNode.addEventListener("pointerup", flush)
  for (const name of ["pointerover", "focusin"]) {
    range.parentNode.addEventListener(name, () => hub.dispatchEvent(new CustomEvent("reach", { detail: model.spec.name })))
  }
  typed.addEventListener("beforeinput", () => (typing = true)) // the page may react before "input" gets here
  typed.addEventListener("input", () => ((typing = true), show()))
  typed.addEventListener("blur", () => ((typing = false), show()))
  typed.addEventListener("change", () => {
    typing = false
    enter(typed.value)
    show() // the server answers with the new value, or with why not
  })
  infinity.addEventListener("click", () => enter(current() === Infinity ? model.value : "inf"))
  model.on("spec", draw)
  const follow = (value) => ((led = held === undefined ? hub.take(model.spec.name, value) : undefined), show())
  const forget = () => ((led = undefined), show())
  model.on("value", forget)
  onHub(hub, model, "frame", () => hub.frame || forget())
  model.on("heard", () => ((isUnheard = false), moves.answered(), show()))
  const unheard = () => (isUnheard || held !== undefined ? current() : undefined)
  enrol(hub.sliders, model, model.spec.name, { el, name: model.spec.name, track: range.parentNode, value: current, set, follow, flush, unheard })
  draw()
}
