#include "classify/look_alikes.h"

#include <initializer_list>
#include <string_view>

namespace thresher {
namespace {

// Each character of `from` stands for the one in the same place of `to`.
struct Twins {
  consteval Twins(std::u32string_view from_letters, std::u32string_view to_letters)
      : from(from_letters), to(to_letters.substr(to_letters.size() - from_letters.size())) {}

  char32_t of(char32_t character) const {
    const size_t place = from.find(character);
    return place == std::u32string_view::npos ? 0 : to[place];
  }

  std::u32string_view from;
  std::u32string_view to;
};

constexpr Twins kSmallCapitals(U"ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢɑɡɩ", U"abcdefghijklmnopqrstuvwyzagi");
constexpr Twins kCyrillic(U"авекмнорстухѕіјһԁԛԝүӏгпьАВЕКМНОРСТУХЅІЈԚԜҮӀ",
                          U"abekmhopctyxsijhdqwylrnbabekmhopctyxsijqwyi");
constexpr Twins kGreek(U"αβγεηικνορτυχωϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹ", U"abyenikvoptuxwcjabezhikmnoptyxc");
constexpr Twins kArmenian(U"օսհոցզաՕՍՏ", U"ouhngqwous");
constexpr Twins kCherokee(U"ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᏒᏚᎢᏙᎳᏃ", U"abcdeghjklmprstvwz");
constexpr Twins kLatin(U"acekmopxyunrbABCEHKMOPTXY", U"асекморхуипгьавсенкмортху");

}  // namespace

char32_t undressed(char32_t character) {
  // Alphabets in brackets, on black circles, on black squares, and the halves of flags.
  for (const char32_t first : {U'\u249C', U'\U0001F150', U'\U0001F170', U'\U0001F1E6'}) {
    if (character - first < 26) return U'a' + (character - first);
  }
  return kSmallCapitals.of(character);
}

char32_t latin_twin(char32_t character) {
  for (const Twins& alphabet : {kCyrillic, kGreek, kArmenian, kCherokee}) {
    if (const char32_t twin = alphabet.of(character); twin != 0) return twin;
  }
  return 0;
}

char32_t cyrillic_twin(char32_t character) { return kLatin.of(character); }

}  // namespace thresher
