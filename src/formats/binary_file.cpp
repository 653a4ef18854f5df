#include "formats/binary_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/ascii.h"
#include "formats/avro.h"
#include "formats/byte_scan.h"
#include "formats/sequence_file.h"
#include "formats/text_encoding.h"

namespace thresher {
namespace {

struct Signature {
  std::string_view magic;
  BinaryKind kind;
};

constexpr std::string_view kConvert = "convert it to text first";

constexpr auto kSignatures = std::to_array<Signature>({
    {"%PDF-", {"PDF", kConvert}},
    {"PK\x03\x04", {"Word, Excel or ZIP", "save it as text or CSV, or unpack it"}},
    {"\xD0\xCF\x11\xE0", {"Word or Excel", "save it as text or CSV"}},
    {"{\\rtf", {"RTF", kConvert}},
    {"%!PS", {"PostScript", kConvert}},
    {"\x89PNG", {"PNG", kConvert}},
    {"\xFF\xD8\xFF", {"JPEG", kConvert}},
    {"PAR1\x15", {"Parquet", "convert it to Avro or JSON Lines first"}},
    {kAvroMagic, {"Avro", "read it with --input-format avro"}},
    {kSequenceFileMagic, {"SequenceFile", "read it with --input-format seqfile"}},
});

// In UTF-16, the zeros of spaces and Latin letters all fall on even or all on odd bytes.
bool resembles_utf16(std::string_view opening) {
  std::array<size_t, 2> zeros{};
  for (size_t index = 0; index < opening.size(); ++index) {
    if (opening[index] == '\0') ++zeros[index % 2];
  }
  const auto [fewer, more] = std::ranges::minmax(zeros);
  return more > (8 * fewer) + 1;
}

}  // namespace

std::optional<BinaryKind> kind_by_magic(std::string_view opening) {
  for (const Signature& signature : kSignatures) {
    if (opening.starts_with(signature.magic)) return signature.kind;
  }
  return std::nullopt;
}

std::optional<BinaryKind> kind_by_controls(std::string_view opening, bool allow_stray_zeros) {
  opening = opening.substr(0, 8 * kKiB);
  const size_t zeros = count_byte(opening, '\0');
  const size_t many = opening.size() / 20;
  const auto is_control = [](char byte) { return (byte & 0xE0) == 0 && !is_space(byte); };
  const bool is_noise =
      !is_utf8(opening) && std::cmp_greater(std::ranges::count_if(opening, is_control), many + 1);
  if (zeros <= (allow_stray_zeros ? many : 0) && !is_noise) return std::nullopt;
  if (resembles_utf16(opening)) {
    return BinaryKind{"binary or UTF-16", "if it is text, give --encoding utf-16le or utf-16be"};
  }
  return BinaryKind{"binary", "unpack it or convert it to text first"};
}

}  // namespace thresher
