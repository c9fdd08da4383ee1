import { routes as account } from "../screens/account/routes.js";
import { routes as ask } from "../screens/ask/routes.js";
import { routes as desk } from "../screens/desk/routes.js";
import { routes as home } from "../screens/home/routes.js";
import { routes as library } from "../screens/library/routes.js";
import { routes as sitting } from "../screens/sitting/routes.js";

/** Every route. Within each group, the menu lists its entries in this order. */
export const routes = [...home, ...ask, ...library, ...sitting, ...desk, ...account];
