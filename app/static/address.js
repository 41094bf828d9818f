export function render({ model }) {
  let timer
  // Browsers limit how often the address may change, so a drag writes it only a few times.
  const write = () => {
    timer ??= setTimeout(() => {
      timer = undefined
      history.replaceState(null, "", `?${model.query}`)
    }, 150)
  }
  model.on("query", write)
  write()
}
