// The functions that workbench/run.cpp imports, in the form that emscripten links.
/* global addToLibrary, postMessage, UTF8ToString */
addToLibrary({
  post_progress__deps: ['$UTF8ToString'],
  post_progress: (text) => postMessage({progress: UTF8ToString(text)}),
});
