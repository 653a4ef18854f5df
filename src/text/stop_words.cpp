#include "text/stop_words.h"

#include <algorithm>
#include <string_view>

#include "base/file.h"

namespace thresher {
namespace {

// Function words, and the pieces that apostrophes leave of contractions.
constexpr std::string_view kEnglish = R"(
a an the this that these those each every either neither some any no all both another other others
such same own much many more most few fewer less least several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones oneself
who whom whose which what whoever whatever whichever someone somebody something anyone anybody
anything everyone everybody everything none nobody nothing
about above across after against along alongside amid among amongst around as at before behind below
beneath beside besides between beyond by despite down during except for from in inside into near of
off on onto out outside over per since than through throughout till to toward towards under
underneath unlike until up upon versus via with within without
and or nor but so yet if unless whether because although though while whilst whereas once
when whenever where wherever whereby wherein whereupon whence why how however
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought
become becomes became becoming seem seems seemed seeming get gets got getting
not never ever always often sometimes usually seldom already still again soon now then afterwards
meanwhile formerly here there hereby herein thereby therein thereof thereafter elsewhere somewhere
anywhere everywhere nowhere away together
also too very quite rather just only even almost nearly mostly merely somewhat somehow anyhow anyway
perhaps maybe indeed instead else otherwise thus hence therefore accordingly consequently moreover
furthermore further nevertheless nonetheless likewise namely respectively especially really well
yes please etc eg ie vs former latter
s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn mustn
needn shan ain
)";

constexpr std::string_view kHadoop =
    "a about an and are as at be by com de en for from how in is it la of on or that the this to "
    "was what when where who will with www";

std::vector<std::string> split_at_spaces(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  std::vector<std::string> words;
  for (size_t end = 0, begin = 0; (begin = text.find_first_not_of(kSpaces, end)) < text.size();) {
    end = std::min(text.find_first_of(kSpaces, begin), text.size());
    words.emplace_back(text.substr(begin, end - begin));
  }
  return words;
}

}  // namespace

std::vector<std::string> load_stop_words(const std::string& name) {
  if (name == "none") return {};
  if (name == "en" || name == "auto") return split_at_spaces(kEnglish);
  if (name == "hadoop") return split_at_spaces(kHadoop);
  return split_at_spaces(view(read_file(name)));
}

}  // namespace thresher
