// A question that was typed on another screen. It is not put in the address, where a reload or a
// stranger's link would ask it.

let waiting = "";

/** @param {string} question */
export function handOver(question) {
  waiting = question;
}

export function takeHandedOver() {
  const question = waiting;
  waiting = "";
  return question;
}
