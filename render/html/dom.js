// Makes elements. Strings only ever become text nodes or attribute values, never markup.
/* exported byId, element, shape, colourOf */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);

/**
 * @param {Element} made
 * @param {Object<string, *>} attributes A function listens for the event of that name.
 * @param {Array<?(Node|string|false)>} children Those that are false or null are left out.
 * @return {Element}
 */
function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') made.addEventListener(name, value);
    else if (value !== undefined) made.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) made.append(child);
  }
  return made;
}

/** @type {(tag: string, attributes: object, ...children: *) => HTMLElement} */
const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: object, ...children: *) => SVGElement} */
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * @param {number} index Neighbours get hues that are far apart.
 * @param {number} depth Deeper is paler.
 * @return {string}
 */
function colourOf(index, depth) {
  return `hsl(${(212 + index * 137.5) % 360} 58% ${Math.min(72 + 6 * depth, 90)}%)`;
}
