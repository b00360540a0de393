// Starts the page.

import { listenToKeys } from "./keyboard.js";
import { navigate } from "./navigation.js";
import { offerNames } from "./search.js";
import { listenToPointer } from "./viewport.js";

listenToKeys();
listenToPointer();
offerNames();
navigate();
