// Builds a page as one file.
//   build.mjs report OUT.cpp                         the report, as a C++ string
//   build.mjs workbench OUT.html ENGINE NOTICE...    ENGINE is the folder of engine.js and engine.wasm
import {createHash} from 'node:crypto';
import {readFileSync, readdirSync, writeFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {build} from 'esbuild';

const [kind, out, engine, ...notices] = process.argv.slice(2);
const read = (path) => readFileSync(path, 'utf8');
const packed = (bytes) => gzipSync(bytes, {level: 9}).toString('base64');
const licenceIn = (folder) => `${folder}/${readdirSync(folder).find((name) => /^licen[sc]e/i.test(name))}`;
const packages = new Set();

async function bundle(entry, options = {}) {
  const made = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    outdir: 'out',
    metafile: true,
    target: 'es2022',
    legalComments: 'none',
    logLevel: 'warning',
    ...options,
  });
  for (const input of Object.keys(made.metafile.inputs)) {
    const folder = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  const text = (end) => made.outputFiles.find((file) => file.path.endsWith(end))?.text;
  return {script: text('.js'), style: text('.css')};
}

/** The policy lets the page run its own script, and reach nothing. */
function page({script, style}, data, allowed = {scripts: '', more: ''}) {
  const hash = createHash('sha256').update(script).digest('base64');
  const licences = [...[...packages].sort().map(licenceIn), ...notices].map(read);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; \
img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'${allowed.scripts}${allowed.more}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>capsched ${kind}</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(read('src/icon.svg'))}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">${data}</script>
<script>${script}</script>
<!-- The terms of the libraries in this page:

${[...new Set(licences)].join('\n').replace(/--+!?>|<!--/g, '')}
-->
</body>
</html>
`;
}

function examples() {
  const folder = '../conf-examples';
  const filesOf = (name) =>
    readdirSync(`${folder}/${name}`).map((file) => [file, packed(readFileSync(`${folder}/${name}/${file}`))]);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, Object.fromEntries(filesOf(name))]));
}

if (kind === 'report') {
  const html = page(await bundle('src/report/main.tsx'), '%DATA%');
  writeFileSync(
    out,
    `#include <string_view>
namespace capsched::render {
using namespace std::string_view_literals;
extern const std::string_view kReportPage = R"capsched(${html})capsched"sv;
}
`,
  );
} else {
  const worker = await bundle('src/workbench/engine/worker.ts', {alias: {engine: `${engine}/engine.js`}});
  const data = {
    worker: packed(worker.script),
    wasm: packed(readFileSync(`${engine}/engine.wasm`)),
    examples: examples(),
  };
  writeFileSync(
    out,
    page(await bundle('src/workbench/main.tsx'), JSON.stringify(data), {
      scripts: ` 'wasm-unsafe-eval'`,
      more: '; worker-src blob:',
    }),
  );
}
