// The login's token or the API key. It is never a cookie, so no other site can make use of it.

const KEY = "token";

export function token() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

/** Give the storage that lasts as long as the login: the tab's, unless the user chose to stay. */
export function loginStorage() {
  return localStorage.getItem(KEY) ? localStorage : sessionStorage;
}

/**
 * @param {string} value
 * @param {boolean} outlastsTab
 */
export function keepToken(value, outlastsTab) {
  forgetToken();
  (outlastsTab ? localStorage : sessionStorage).setItem(KEY, value);
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}
