// One HTML file that needs no other and can reach nothing outside itself.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/sink.h"

namespace thresher {

struct Page {
  std::string_view title;  // Any text.
  // Files of web/, by name. Scripts (.js) run in this order after dom.js, and draw the page in its
  // <main> from pageData(). Style sheets (.css) follow style.css. Nothing else may run or load.
  std::vector<std::string_view> files;
  bool calls_server = false;  // Its scripts may fetch from where it was served.
};

// `write_json` streams the page's data, one JSON value that may hold any text.
void write_page(Sink& out, const Page& page, const std::function<void(Sink&)>& write_json);
void write_page(Sink& out, const Page& page, std::string_view json);

}  // namespace thresher
