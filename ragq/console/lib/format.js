// Dates, durations and numbers, as the user's language writes them.
import { locale } from "./language.js";
import { session } from "./session.js";
import { common } from "./words.js";

const DATE = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const DATE_TIME = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat(locale);
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const CLOCK_ERROR_SECONDS = 5;
const LONGEST_RELATIVE_SECONDS = 7 * 86_400;

/** @typedef {string | number | Date} Moment */

/**
 * Read a moment. One that names no time zone is in the server's, which need not be the browser's.
 * @param {Moment} moment
 */
export function toDate(moment) {
  const lacksZone = typeof moment === "string" && /T[\d:.]+$/.test(moment);
  return new Date(lacksZone ? moment + session.service.utc_offset : moment);
}

/** @param {Moment} moment */
export const date = (moment) => DATE.format(toDate(moment));

/** @param {Moment} moment */
export const dateTime = (moment) => DATE_TIME.format(toDate(moment));

/**
 * Give "5 minutes ago" or "in 2 days", and the date for anything further off than a week.
 * @param {Moment} moment
 */
export function relative(moment) {
  const seconds = (toDate(moment).getTime() - Date.now()) / 1000;
  if (Math.abs(seconds) > LONGEST_RELATIVE_SECONDS) return date(moment);
  const [unit, length] = SECONDS_IN.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  if (!unit || !length) return seconds > CLOCK_ERROR_SECONDS ? common.soon : common.justNow;
  return RELATIVE.format(Math.trunc(seconds / length), unit);
}

/**
 * @param {number} value
 * @param {number} [mostDecimals]
 */
export function number(value, mostDecimals = 1) {
  return value.toLocaleString(locale, { maximumFractionDigits: mostDecimals });
}

/** @param {number} share From 0 to 1. */
export const percent = (share) => share.toLocaleString(locale, { style: "percent" });

/** @param {number} bytes */
export function fileSize(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 1e6) return `${number(bytes / 1e3, 0)} kB`;
  return bytes < 1e9 ? `${number(bytes / 1e6)} MB` : `${number(bytes / 1e9)} GB`;
}

/**
 * Give a length of time in the largest unit that suits it.
 * @param {number} seconds
 */
export function duration(seconds) {
  const [unit, length] = SECONDS_IN.find(([, each]) => seconds >= each) ?? ["second", 1];
  const options = { unit, maximumFractionDigits: 1 };
  return (seconds / length).toLocaleString(locale, { style: "unit", ...options });
}
