/** Dragging, pinching, the wheel and clicks, for a mouse or fingers. */
import type { PageState } from '../state.ts';

type Pixel = [left: number, top: number];

interface Handlers {
  hover(pointer: Pixel | null): void;
  click(left: number, top: number): void;
}

/** A press that strays no further than this is a click. */
const CLICK_PIXELS = 4;

const apart = (a: Pixel, b: Pixel): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function bindGestures(canvas: HTMLElement, page: PageState, handlers: Handlers): void {
  const { camera } = page;
  const held = new Map<number, Pixel>();
  let isDrag = false;

  canvas.onpointerdown = ({ pointerId, button, offsetX, offsetY }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    held.set(pointerId, [offsetX, offsetY]);
    isDrag = held.size > 1;
  };

  canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
    const now: Pixel = [offsetX, offsetY];
    const before = held.get(pointerId);
    if (!before) return handlers.hover(now);
    isDrag ||= apart(now, before) > CLICK_PIXELS;
    if (!isDrag) return;
    const other = [...held].find(([id]) => id !== pointerId)?.[1];
    camera.pan((now[0] - before[0]) / held.size, (now[1] - before[1]) / held.size);
    if (other) {
      const factor = Math.max(1, apart(now, other)) / Math.max(1, apart(before, other));
      camera.zoom(factor, (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
    }
    held.set(pointerId, now);
    page.isFollowing = false;
    handlers.hover(null);
    page.changed();
  };

  canvas.onpointerup = ({ pointerId, offsetX, offsetY }) => {
    if (held.delete(pointerId) && !isDrag) handlers.click(offsetX, offsetY);
  };
  canvas.onpointercancel = ({ pointerId }) => held.delete(pointerId);
  canvas.onpointerleave = () => handlers.hover(null);

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // A trackpad's pinch comes as small turns of the wheel with Ctrl held.
    const turn = event.deltaY * (event.deltaMode === 0 ? 1 : 30) * (event.ctrlKey ? 0.01 : 0.0025);
    const factor = Math.exp(-Math.max(-1, Math.min(1, turn)));
    if (page.isFollowing) camera.zoom(factor);
    else camera.zoom(factor, event.offsetX, event.offsetY);
    page.changed();
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}
