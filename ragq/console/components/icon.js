// Line icons on a grid of 24 by 24.

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const SHEET = "M6 3h8l5 5v13H6zM14 3v5h5";
const PATHS = {
  add: "M12 5v14M5 12h14",
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
  back: "M14.5 6l-6 6 6 6",
  calendar: "M4 6h16v14H4zM4 10.5h16M8.5 3.5v4M15.5 3.5v4",
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  chat: "M4 5h16v11.5h-9L6.5 20v-3.5H4z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  done: `${RING}M8 12.3l2.8 2.7L16 9.5`,
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M4.5 16.5V20h15v-3.5",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  exam: "M8.5 5H5v16h14V5h-3.5M8.5 3h7v4h-7zM8.5 14l2.5 2.5 4.5-5",
  file: `${SHEET}M9.5 13h6M9.5 16.5h6`,
  flag: "M5.5 21V4h13l-3 4.5 3 4.5h-13",
  folder: "M3 5.5h6.5l2 2.5H21v11H3z",
  forward: "M9.5 6l6 6-6 6",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.6v.2`,
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  info: `${RING}M12 11v5.5M12 7.7v.2`,
  key: "M8 11.5a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 0 0 0-8.4zM11 12.7 19.5 4.2M16.5 7.2l3 3",
  language: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  library: "M4 4h4v16H4zM8 7h4v13H8M14 6.5l3.7-1 3.6 13.5-3.7 1z",
  list: "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.2M4.5 12h.2M4.5 17.5h.2",
  logOut: "M10 4H4.5v16H10M10 12h10M16 8l4 4-4 4",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
  people:
    "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20c0-7 13-7 13 0M15.5 5a3.4 3.4 0 0 1 0 6.3M18 15c2.2.7 3.5 2.3 3.5 5",
  refresh: "M19.5 13a7.5 7.5 0 1 1-1.8-6L20 9.5M20 4.5v5h-5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  spark: "M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z",
  stop: "M6 6h12v12H6z",
  thumbDown: "M7.5 13.5v-9h-4v9zM7.5 13.5l4 7c2 0 2.5-1.5 2.2-3l-.7-3h7.5l-2-10h-11",
  thumbUp: "M7.5 10.5v9h-4v-9zM7.5 10.5l4-7c2 0 2.5 1.5 2.2 3l-.7 3h7.5l-2 10h-11",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5.5M14 11v5.5",
  tree: "M9 3.5h6v5H9zM3 15.5h6v5H3zM15 15.5h6v5h-6zM12 8.5V12M6 15.5V12h12v3.5",
  up: "M6 14.5l6-6 6 6",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4.5 16.5V20h15v-3.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * Make an icon. It is decoration, so say in words what it stands for.
 * @param {IconName} name
 */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.classList.add("icon", `icon-${name}`);
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return picture;
}
