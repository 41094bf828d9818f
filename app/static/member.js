// A browser's part in a class. Its secret stays here and on the socket, and is never in an address.
function ownSecret() {
  const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("")
  try {
    return (localStorage.minnormSecret ??= fresh)
  } catch {
    return fresh // storage is blocked, so it lasts as long as the page
  }
}

function attendToClass(model, hub, whenReady) {
  const name = () => model.send_msg(JSON.stringify({ action: `name ${ownSecret()}`, value: location.origin + location.pathname }))
  model.on("wants_name", name)
  if (model.wants_name) whenReady(name)
  model.on("msg:custom", ({ lead, value }) => hub.sliders.get(lead)?.follow(Number(value)))
}

