#include "report/page.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/error.h"
#include "output/escape.h"
#include "report/web_files.h"

namespace thresher {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t begin = 0; begin < bytes.size(); begin += 3) {
    const std::string_view group = bytes.substr(begin, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) {
      bits |= uint32_t{static_cast<unsigned char>(group[i])} << (16 - (8 * i));
    }
    for (size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? kDigits[(bits >> (18 - (6 * i))) & 63] : '=';
    }
  }
  return text;
}

// Files of one kind: as elements, and as the sources that a content security policy lets through.
struct InlineFiles {
  void add(std::string_view tag, const WebFile& file) {
    elements += fmt::format("<{0}>{1}</{0}>\n", tag, file.contents);
    sources += fmt::format(" 'sha256-{}'", base64(file.sha256));
  }

  std::string elements;
  std::string sources;
};

std::string element_text(std::string_view text) {
  Bytes shown;
  put_display_text(shown, text);
  std::string escaped;
  for (const char& byte : shown) {
    if (byte == '<' || byte == '&') {
      escaped += fmt::format("&#{};", int{byte});
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

// Only a "<" can end a script element or change how it is read. JSON has that character nowhere but
// in strings, where its escape means the same.
class ScriptDataSink final : public Sink {
 public:
  explicit ScriptDataSink(Sink& out) : out_(out) {}

  void write(std::string_view json) override {
    constexpr size_t kPiece = 64 * kKiB;
    for (size_t begin = 0; begin < json.size(); begin += kPiece) {
      escaped_.clear();
      for (const char byte : json.substr(begin, kPiece)) {
        if (byte == '<') {
          escaped_.append(std::string_view("\\u003c"));
        } else {
          escaped_.push_back(byte);
        }
      }
      out_.write(view(escaped_));
    }
  }

 private:
  Sink& out_;
  Bytes escaped_;
};

}  // namespace

const WebFile& web_file(std::string_view name) {
  const auto files = web_files();
  const auto found = std::ranges::find(files, name, &WebFile::name);
  if (found == files.end()) throw Error("web/{} is not in this build", name);
  return *found;
}

void write_page(Sink& out, const Page& page, const std::function<void(Sink&)>& write_json) {
  InlineFiles styles;
  InlineFiles scripts;
  styles.add("style", web_file("style.css"));
  scripts.add("script", web_file("dom.js"));
  for (const std::string_view name : page.files) {
    if (name.ends_with(".css")) {
      styles.add("style", web_file(name));
    } else {
      scripts.add("script", web_file(name));
    }
  }

  out.write(fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src {4}; style-src{0}; script-src{1}; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="generator" content="thresher">
<title>{2}</title>
<link rel="icon" href="data:,">
{3}</head>
<body>
<header class="masthead"><span class="brand">thresher</span><h1>{2}</h1></header>
<main><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="data">)",
                        styles.sources, scripts.sources, element_text(page.title), styles.elements,
                        page.calls_server ? "'self'" : "'none'"));
  ScriptDataSink data(out);
  write_json(data);
  out.write(fmt::format("</script>\n{}</body>\n</html>\n", scripts.elements));
}

void write_page(Sink& out, const Page& page, std::string_view json) {
  write_page(out, page, [json](Sink& data) { data.write(json); });
}

}  // namespace thresher
