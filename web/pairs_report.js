"use strict";

const pairs = pairsView();
pairs.update(pageData());
fill(document.querySelector("main"), pairs.totals, pairs.cards);
