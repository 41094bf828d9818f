// Files travel gzipped, in base64; see session/transfers.py.
const through = (blob, stream) => new Response(blob.stream().pipeThrough(stream)).blob()

async function pack(file) {
  const reader = new FileReader(), zipped = await through(file, new CompressionStream("gzip"))
  await new Promise((resolve) => ((reader.onload = resolve), reader.readAsDataURL(zipped)))
  return reader.result.split(",")[1]
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))
  return through(new Blob([bytes]), new DecompressionStream("gzip"))
}

// A long query goes after the #, which no proxy sees. The page then sends it over its socket.
const LONGEST_QUERY = 2000
function addressOf(query) {
  const code = query.match(/^class=\w*/) ?? "" // a proxy may route by it
  return new URL(query.length > LONGEST_QUERY ? `?${code}#${query}` : `?${query}`, location).href
}

