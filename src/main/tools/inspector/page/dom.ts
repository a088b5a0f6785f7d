/** Builds and updates elements. A string only ever becomes a text node or an attribute's value. */

export type Child = Node | string | null;

export const byId = <Type extends HTMLElement = HTMLElement>(id: string): Type => document.getElementById(id) as Type;

/** `kind` is a tag and its classes, as in `div.row`. Names that start with `--` are style variables. */
export function el(kind: string, attributes: Record<string, string> = {}, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = kind.split('.');
  const element = document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('--')) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== null));
  return element;
}

export const swatch = (colour: string): HTMLElement => el('i.swatch', { '--colour': colour });

/** Makes the children like these, keeping the nodes that are there so that focus, selections and clicks survive. */
export function update(parent: Element, children: (Node | null)[]): void {
  const wanted = children.filter((child) => child !== null);
  wanted.forEach((fresh, i) => {
    const old = parent.childNodes[i] as ChildNode | undefined;
    if (!old) parent.append(fresh);
    else if (old.isEqualNode(fresh)) return;
    else if (old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName) {
      for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes) {
        // The page's policy forbids setting this one as an attribute.
        if (name === 'style') old.style.cssText = value;
        else old.setAttribute(name, value);
      }
      update(old, [...fresh.childNodes]);
    } else old.replaceWith(fresh);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild!.remove();
}

/** Empty text hides nothing; null hides the element. */
export function show(id: string, text: string | null): void {
  const element = byId(id);
  element.hidden = text === null;
  if (text !== null && element.textContent !== text) element.textContent = text;
}

/** Calls `action` with the value of `data-<name>`, for a click on any element that has one. */
export function onPress(name: string, action: (value: string) => void): void {
  document.addEventListener('click', ({ target }) => {
    const value = (target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    if (typeof value === 'string') action(value);
  });
}

/** A cleared context that draws in CSS pixels, as sharply as the screen allows. */
export function freshContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return context;
}
