"use strict";

const catalog = catalogView(pageData());
catalog.show();
fill(document.querySelector("main"), catalog.node);
addEventListener("popstate", catalog.show);
