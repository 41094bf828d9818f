// Sends one value at a time. Until the server answers, or `patience` ms pass, only the newest waits.
// A room full of drags then slows each a little, instead of queueing up at the server.
function paced(send, patience) {
  let timer
  const pacer = {
    offer(value) {
      if (timer) return void (pacer.waiting = value)
      timer = setTimeout(pacer.answered, patience)
      send(value)
    },
    isBusy: () => Boolean(timer),
    answered() {
      const value = pacer.waiting
      clearTimeout(timer)
      timer = pacer.waiting = undefined
      if (value !== undefined) pacer.offer(value)
    },
  }
  return pacer
}

