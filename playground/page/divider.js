// The line between the editor and the results, which a pointer or the arrow keys move.

import { clamp, part } from "./parts.js";
import { storage } from "./storage.js";

export function listenToDivider() {
  const divider = part("divider");
  let share = 0;
  const move = (/** @type {number} */ percent) => {
    share = clamp(Math.round(percent), 20, 75);
    divider.ariaValueNow = String(share);
    part("editor-screen").style.setProperty("--split", `${share}%`);
  };
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId)) move((100 * clientX) / innerWidth);
  };
  divider.onkeydown = ({ key }) => move(share + 3 * (Number(key === "ArrowRight") - Number(key === "ArrowLeft")));
  divider.onpointerup = divider.onkeyup = () => storage.write("share", share);
  move(Number(storage.read("share")) || 45);
}
