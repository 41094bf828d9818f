// Play: a slider takes one value after another, until they end or something else moves it.
const STEP = 160 // ms

function attendToPlay(hub, root) {
  let stop
  const start = (button) => {
    const { style } = button.getRootNode().host, slider = hub.sliders.get(button.dataset.play)
    const values = button.dataset.values.split(" ").map(Number)
    let last = slider.value()
    const step = () => {
      if (!values.length || !button.isConnected || slider.value() !== last) return stop()
      slider.set(values.shift())
      last = slider.value()
    }
    const timer = setInterval(step, STEP)
    style.setProperty("--playing", "inline")
    style.setProperty("--stopped", "none")
    stop = () => {
      clearInterval(timer)
      for (const name of ["--playing", "--stopped"]) style.removeProperty(name)
      stop = undefined
    }
    step()
  }
  root.addEventListener("click", (event) => {
    const button = event.composedPath().find((el) => el.dataset?.play)
    if (button) stop ? stop() : start(button)
  })
}

