// Letters that are drawn like others.
#pragma once

namespace thresher {

// The lower-case ASCII letter that `character` imitates whatever stands around it, as a small
// capital or a boxed letter does. Zero if there is none.
char32_t undressed(char32_t character);

// The lower-case ASCII letter that a letter of another alphabet can pass for, or zero.
char32_t latin_twin(char32_t character);

// The lower-case Cyrillic letter that an ASCII letter can pass for, or zero.
char32_t cyrillic_twin(char32_t character);

}  // namespace thresher
