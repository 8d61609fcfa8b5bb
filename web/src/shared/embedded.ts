// The data inside the page.

export function embedded<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? '') as Data;
}

/** Of a part that is compressed, and in Base64. */
export function unpack(packed: string, format: CompressionFormat): Response {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format)));
}
