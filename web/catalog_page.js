"use strict";

fill(document.querySelector("main"), catalogView(pageData()));
