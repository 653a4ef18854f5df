#include "formats/html.h"

#include <gumbo.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "formats/ascii.h"
#include "formats/faults.h"
#include "formats/text_encoding.h"

namespace thresher {
namespace {

constexpr size_t kNone = std::string_view::npos;

class TagSet {
 public:
  constexpr TagSet(std::initializer_list<GumboTag> tags) {
    for (const GumboTag tag : tags) members_[tag] = true;
  }
  constexpr bool contains(GumboTag tag) const { return members_[tag]; }

 private:
  std::array<bool, GUMBO_TAG_LAST + 1> members_{};
};

constexpr TagSet kUnseen = {GUMBO_TAG_SCRIPT,   GUMBO_TAG_STYLE,    GUMBO_TAG_TEMPLATE,
                            GUMBO_TAG_NOSCRIPT, GUMBO_TAG_NOFRAMES, GUMBO_TAG_NOEMBED,
                            GUMBO_TAG_IFRAME,   GUMBO_TAG_TITLE,    GUMBO_TAG_DATALIST,
                            GUMBO_TAG_DESC,     GUMBO_TAG_RP};

// These may stand inside a word. The others separate words.
constexpr TagSet kInline = {GUMBO_TAG_A,      GUMBO_TAG_ABBR,  GUMBO_TAG_ACRONYM, GUMBO_TAG_B,
                            GUMBO_TAG_BDI,    GUMBO_TAG_BDO,   GUMBO_TAG_BIG,     GUMBO_TAG_CITE,
                            GUMBO_TAG_CODE,   GUMBO_TAG_DATA,  GUMBO_TAG_DEL,     GUMBO_TAG_DFN,
                            GUMBO_TAG_EM,     GUMBO_TAG_FONT,  GUMBO_TAG_I,       GUMBO_TAG_INS,
                            GUMBO_TAG_KBD,    GUMBO_TAG_MARK,  GUMBO_TAG_NOBR,    GUMBO_TAG_S,
                            GUMBO_TAG_SAMP,   GUMBO_TAG_SMALL, GUMBO_TAG_SPAN,    GUMBO_TAG_STRIKE,
                            GUMBO_TAG_STRONG, GUMBO_TAG_SUB,   GUMBO_TAG_SUP,     GUMBO_TAG_TIME,
                            GUMBO_TAG_TT,     GUMBO_TAG_U,     GUMBO_TAG_VAR,     GUMBO_TAG_WBR};

// The common elements that need no end tag.
constexpr TagSet kSelfEnding = {GUMBO_TAG_BR, GUMBO_TAG_HR, GUMBO_TAG_IMG, GUMBO_TAG_INPUT,
                                GUMBO_TAG_P,  GUMBO_TAG_TD, GUMBO_TAG_TR,  GUMBO_TAG_OPTION};

// A parsed page, in memory that is charged to the budget and freed all at once.
class Page {
 public:
  explicit Page(std::string_view html) {
    GumboOptions options = kGumboDefaultOptions;
    // If this throws, the parser is abandoned, and owns nothing but what is in the blocks.
    options.allocator = [](void* page, size_t size) {
      return static_cast<Page*>(page)->allocate(size);
    };
    options.deallocator = [](void* /*page*/, void* /*memory*/) {};
    options.userdata = this;
    options.max_errors = 0;
    root_ = gumbo_parse_with_options(&options, html.empty() ? "" : html.data(), html.size())->root;
  }

  const GumboNode& root() const { return *root_; }

 private:
  void* allocate(size_t size) {
    constexpr size_t kBlockSize = 120 * kKiB;
    size = (size + sizeof(void*) - 1) / sizeof(void*) * sizeof(void*);
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < size) {
      blocks_.emplace_back().reserve(std::max(size, kBlockSize));
    }
    return blocks_.back().extend(size);
  }

  std::vector<Bytes> blocks_;
  const GumboNode* root_ = nullptr;
};

bool is_element(const GumboNode& node) {
  return node.type == GUMBO_NODE_ELEMENT || node.type == GUMBO_NODE_TEMPLATE;
}

std::span<GumboNode* const> children_of(const GumboNode& node) {
  const GumboVector& children = node.v.element.children;
  return {reinterpret_cast<GumboNode* const*>(children.data), children.length};
}

// <html> is at depth -1 and <body> at 0, so that depth is that of the page's own elements.
void check_nesting(const GumboNode& node, int depth = -1) {
  if (!is_element(node)) return;
  if (depth > kMaxNesting) throw BadRecord(kTooDeep);
  for (const GumboNode* const child : children_of(node)) check_nesting(*child, depth + 1);
}

// The parser takes time quadratic in the depth. So whenever the tags that have not been closed
// suggest a depth over the limit, the page is parsed that far to find out.
void refuse_deep_nesting_early(std::string_view html) {
  std::array<size_t, GUMBO_TAG_LAST + 1> open{};
  size_t total = 0;
  size_t suspicious = size_t{2} * kMaxNesting;
  for (size_t next = html.find('<'); next != kNone; next = html.find('<', next)) {
    const bool closes = html.substr(++next).starts_with('/');
    const std::string_view start = html.substr(next + (closes ? 1 : 0), 16);
    const std::string_view name = start.substr(0, start.find_first_of(" \t\r\n/>"));
    const GumboTag tag = gumbo_tagn_enum(name.data(), static_cast<unsigned>(name.size()));
    if (kSelfEnding.contains(tag) || (closes && open[tag] == 0)) continue;
    open[tag] = closes ? open[tag] - 1 : open[tag] + 1;
    total = closes ? total - 1 : total + 1;
    if (total == suspicious) {
      check_nesting(Page(html.substr(0, next)).root());
      suspicious *= 2;
    }
  }
}

bool is_hidden(const GumboElement& element) {
  if (kUnseen.contains(element.tag)) return true;
  if (gumbo_get_attribute(&element.attributes, "hidden") != nullptr) return true;
  const GumboAttribute* const style = gumbo_get_attribute(&element.attributes, "style");
  if (style == nullptr) return false;
  std::string rules = to_lower(style->value);
  std::erase_if(rules, is_space);
  return rules.find("display:none") != kNone;
}

void separate(Bytes& out, char separator) {
  if (out.empty() || out.back() == '\n') return;
  if (out.back() == ' ') out.resize(out.size() - 1);
  out.push_back(separator);
}

void append_text(const GumboNode& node, Bytes& out) {
  if (is_element(node) || node.type == GUMBO_NODE_COMMENT) return;
  for (const char byte : std::string_view(node.v.text.text)) {
    if (is_space(byte)) {
      separate(out, ' ');
    } else {
      out.push_back(byte);
    }
  }
}

void gather(const GumboNode& node, HtmlText& text) {
  if (!is_element(node)) {
    append_text(node, text.body);
    return;
  }
  const GumboElement& element = node.v.element;
  if (element.tag == GUMBO_TAG_TITLE && element.tag_namespace == GUMBO_NAMESPACE_HTML &&
      text.title.empty()) {
    for (const GumboNode* const child : children_of(node)) append_text(*child, text.title);
  }
  // A page that hides its whole body shows it again by script.
  if (element.tag != GUMBO_TAG_HTML && element.tag != GUMBO_TAG_BODY && is_hidden(element)) return;
  const bool is_block = !kInline.contains(element.tag);
  if (is_block) separate(text.body, '\n');
  for (const GumboNode* const child : children_of(node)) gather(*child, text);
  if (is_block) separate(text.body, '\n');
}

}  // namespace

HtmlText visible_text(std::string_view html) {
  refuse_deep_nesting_early(html);
  const Page page(html);
  check_nesting(page.root());
  HtmlText text;
  gather(page.root(), text);
  for (Bytes* const part : {&text.title, &text.body}) {
    if (!part->empty() && is_space(part->back())) part->resize(part->size() - 1);
  }
  return text;
}

std::string declared_encoding(std::string_view html) {
  const std::string head = to_lower(html.substr(0, 4 * kKiB));
  constexpr std::string_view kKey = "charset";
  const size_t key = head.find(kKey, head.find("<meta"));
  if (key == kNone) return {};
  const size_t start = std::min(head.find_first_not_of("=\"' ", key + kKey.size()), head.size());
  const std::string name = head.substr(start, head.find_first_of("\"'; />", start) - start);
  // Browsers take these names for their supersets, and pages rely on it.
  if (name == "gb2312" || name == "gbk") return "gb18030";
  if (name == "iso-8859-1" || name == "latin1" || name == "us-ascii") return "windows-1252";
  // A page whose <meta> can be read as ASCII is not in UTF-16, whatever it says.
  return name.starts_with("utf") ? "" : canonical_encoding(name);
}

}  // namespace thresher
