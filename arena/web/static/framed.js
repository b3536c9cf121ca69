// Shrinks a framed replay's table until all of it shows, with the controls.
"use strict";

(() => {
  const WIDTH = 740; // what a table is drawn for
  const SMALLEST = 0.45;
  const table = document.getElementById("table");
  const height = (element) => element.getBoundingClientRect().height;
  let zoom = 1;

  // It never grows during a game, or it would jitter from move to move.
  function fit() {
    const room = innerHeight - (height(table.parentElement) - height(table));
    zoom = Math.max(SMALLEST, Math.min(zoom, (zoom * room) / height(table), innerWidth / WIDTH));
    table.style.zoom = zoom;
  }

  addEventListener("move-shown", fit);
  addEventListener("resize", () => {
    table.style.zoom = zoom = 1;
    fit();
  });
})();
