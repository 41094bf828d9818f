// What the parts of one page share. `frame` is the sweep's frame that is on show, if any.
// `take(name, value, from)` shows a slider's value from a sweep, and returns the value shown if it could.
function hubOf(view) {
  return (view.root.minnorm ??= Object.assign(new EventTarget(), { sliders: new Map(), cards: new Map(), take() {} }))
}

function onHub(hub, model, name, act) {
  hub.addEventListener(name, act)
  model.on("remove", () => hub.removeEventListener(name, act))
}

function enrol(list, model, name, member) {
  list.set(name, member)
  model.on("remove", () => list.get(name) === member && list.delete(name))
}

