"use strict";

fill(document.querySelector("main"), pairsView(pageData()));
