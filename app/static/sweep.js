// Fetches the sweep that ui/sweeper.py offers, nearest reels first, and picks its frames.
const CHECK_AFTER = 100 // ms, since Panel's widgets send their changes a moment late
const SETTLE = 300 // ms for which a sweep must stand before its first reel is asked for
const LINGER = 5000 // and before the others are, unless the visitor reaches for the slider
const isSparing = navigator.connection?.saveData // then nothing is fetched until they do

function followSweeps(model, hub, root) {
  const send = (action, ...numbers) => model.send_msg(JSON.stringify({ action, numbers }))
  let offer, reels, isWaiting, isSettled, isEager, timers = []
  let actions = 0, checking, hasMovedOn

  const slider = () => offer && hub.sliders.get(offer.name)
  const pull = () => {
    if (!slider() || isWaiting || !isSettled || hub.isOffline || (isSparing && !isEager)) return
    const here = Math.max(offer.firsts.findLastIndex((first) => first <= slider().value()), 0)
    const distance = (place) => Math.abs(place - here - 0.1)
    for (const place of reels.keys()) if (distance(place) > 3 * offer.reach) reels.delete(place)
    const wanted = [...offer.firsts.keys()].filter((place) => !reels.has(place) && Math.abs(place - here) <= (isEager ? offer.reach : 0))
    isWaiting = wanted.length > 0
    if (isWaiting) send("reel", offer.serial, wanted.toSorted((a, b) => distance(a) - distance(b))[0])
  }
  const hurry = () => ((isEager = true), pull())
  const adopt = () => {
    offer = model.sweep ? JSON.parse(model.sweep) : undefined
    reels = new Map()
    isWaiting = isSettled = isEager = false
    timers.forEach(clearTimeout)
    timers = [setTimeout(() => ((isSettled = true), pull()), SETTLE)]
    if (!isSparing) timers.push(setTimeout(hurry, LINGER))
    showFrame(hub, undefined)
  }
  model.on("sweep", adopt)
  model.on("msg:custom", async ({ sweep, reel, packed }) => {
    if (reel === undefined) return
    const frames = packed ? await readReel(packed) : []
    if (sweep !== offer?.serial) return
    reels.set(reel, frames)
    isWaiting = false
    pull()
  })

  hub.swept = slider
  // Any other action may have changed the settings, so frames wait until the server has seen it.
  hub.frames = () => (model.checked === actions ? [...reels.values()].flat() : [])
  hub.take = (name, value, from) => {
    if (name !== offer?.name) return
    setTimeout(hurry) // once the slider has its new value
    const frames = hub.frames()
    const frame = hub.isOffline ? nearestFrame(frames, value, from) : frames.find((each) => each.value === value)
    if (frame && [...hub.cards].every(([place, card]) => !frame.parts[place] || card.accepts(frame.parts[place]))) {
      hasMovedOn = false
      showFrame(hub, frame)
      return frame.value
    }
    if (value === Number(model.at) && !hub.isOffline) showFrame(hub, undefined)
  }

  // The server's picture takes over once it is of another value, or the visitor may want its precision.
  const review = () => {
    const shown = hub.frame?.value
    if (shown !== slider()?.value() || (hasMovedOn && shown === Number(model.at))) showFrame(hub, undefined)
    pull()
  }
  for (const name of ["at", "checked"]) model.on(name, () => setTimeout(review))

  const isOfSlider = (event) => event.composedPath().some((el) => el === slider()?.track || el.dataset?.play)
  const notice = (event) => {
    if (!offer || isOfSlider(event) || hub.isOffline) return
    slider()?.flush() // so that the server hears of both in their order
    if (event.type === "pointerdown") return
    hasMovedOn = true
    actions++
    clearTimeout(checking)
    checking = setTimeout(() => send("check", actions), CHECK_AFTER)
  }
  for (const name of ["pointerdown", "pointerup", "click", "keydown", "input"]) root.addEventListener(name, notice, true)
  addEventListener("popstate", notice)
  hub.addEventListener("reach", ({ detail: name }) => name === offer?.name && hurry())
  adopt()
}

