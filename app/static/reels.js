// Unpacks what sweeps/reels.py packed. A frame has its value, and for each place its markup and any figure.
const MISSING = -(2 ** 30)

function readColumns(columns, planes) {
  const count = planes.length / 4, decoded = []
  let next = 0
  return columns.map(([shape, scale, earlier, order]) => {
    const codes = new Int32Array(shape.reduce((a, b) => a * b))
    for (let i = 0; i < codes.length; i++, next++) {
      const zigzag = planes[next] | (planes[count + next] << 8) | (planes[2 * count + next] << 16) | (planes[3 * count + next] << 24)
      codes[i] = (zigzag >>> 1) ^ -(zigzag & 1)
    }
    while (order--) for (let i = 1; i < codes.length; i++) codes[i] += codes[i - 1]
    decoded[earlier]?.forEach((code, i) => (codes[i] += code))
    decoded.push(codes)
    if (!scale) return { shape, values: new Float32Array(codes.buffer) }
    const [low, step, isLog] = scale, values = new Float32Array(codes.length)
    codes.forEach((code, i) => (values[i] = code === MISSING ? NaN : isLog ? Math.exp(low + code * step) : low + code * step))
    return { shape, values }
  })
}

async function readReel(packed) {
  const bytes = new Uint8Array(await (await unpack(packed)).arrayBuffer()), end = bytes.indexOf(10)
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))
  const columns = readColumns(index.columns, bytes.subarray(end + 1))
  const marks = index.marks.map(([places, text, limits]) => ({
    columns: Object.entries(places).map(([name, place]) => [name, columns[place]]),
    text,
    limits,
  }))
  const part = ([html, about, places]) => ({
    html: index.texts[html],
    about: places && JSON.parse(index.texts[about]),
    marks: places?.map((place) => marks[place]),
  })
  return index.frames.map((parts, i) => ({
    value: Number(index.values[i]),
    parts: Object.fromEntries(Object.entries(parts).map(([place, record]) => [place, part(record)])),
  }))
}

function showFrame(hub, frame) {
  if (hub.frame === frame) return
  hub.frame = frame
  hub.dispatchEvent(new Event("frame"))
}

// With no server to ask, a slider keeps to the frames that there are. A key's step reaches the next one.
function nearestFrame(frames, value, from) {
  const distance = (frame) => (frame.value === value ? 0 : Math.abs(frame.value - value))
  const onward = frames.filter((frame) => from === undefined || Math.sign(frame.value - from) === Math.sign(value - from))
  return onward.filter((frame) => distance(frame) < Infinity).toSorted((a, b) => distance(a) - distance(b))[0]
}

