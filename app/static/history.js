// The steps that Back, Forward and Ctrl-Z walk. Each is a query, which holds a whole set-up.

// The browser's own history, with the step's number in each entry.
function addressSteps(onMove) {
  const read = () => location.hash.slice(1) || location.search.slice(1)
  const place = () => history.state?.step ?? 0
  addEventListener("popstate", () => onMove(read()))
  return {
    read,
    push: (query) => history.pushState({ step: place() + 1 }, "", addressOf(query)),
    replace: (query) => history.replaceState({ step: place() }, "", addressOf(query)),
    go: (by) => place() + by >= 0 && history.go(by), // never off the site
  }
}

// In a notebook the address is not ours.
function listedSteps(onMove) {
  const queries = [""]
  let place = 0
  return {
    read: () => queries[place],
    push: (query) => queries.splice(++place, Infinity, query),
    replace: (query) => (queries[place] = query),
    go: (by) => place + by in queries && onMove(queries[(place += by)]),
  }
}

function changedNames(before, after) {
  const [old, fresh] = [new URLSearchParams(before), new URLSearchParams(after)]
  return [...new Set([...old.keys(), ...fresh.keys()])].filter((name) => old.get(name) !== fresh.get(name))
}

// Writes each query as a new step, or over the last if the same drag, key or Play has led to it.
function recorder(steps) {
  let last = steps.read(), moving = [], isNewAction = false, timer
  const begin = () => (isNewAction = true)
  addEventListener("pointerdown", begin, true)
  addEventListener("keydown", (event) => event.repeat || begin(), true)
  addEventListener("input", (event) => event.composedPath()[0].type === "range" || begin(), true)
  const flush = () => {
    if (timer) steps.replace(last)
    timer = void clearTimeout(timer)
  }
  return {
    flush,
    last: () => last,
    // The step that the page is at, without a change having been made.
    arrive(query) {
      timer = void clearTimeout(timer)
      moving = []
      last = query
    },
    record(query) {
      const names = changedNames(last, query)
      if (!names.length) return
      if (isNewAction || !names.every((name) => moving.includes(name))) {
        flush()
        steps.push(query)
        moving = names
      } else {
        timer ??= setTimeout(flush, 150) // browsers limit how often the address may change
      }
      isNewAction = false
      last = query
    },
  }
}

function onUndoKeys(root, go) {
  root.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase(), field = event.composedPath()[0]
    const isTyping = ["text", "textarea", "number"].includes(field.type) && !("settled" in field.dataset)
    if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return
    event.preventDefault()
    go(key === "z" && !event.shiftKey ? -1 : 1)
  })
}

