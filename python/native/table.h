#pragma once

#include <span>
#include <string>

#include "objects.h"

namespace thresher::python {

// Makes a dict of columns from a command's rows in Avro: lists of strs, and arrays of numbers.
// `writes` are the pieces in which AvroWriter wrote the file; they are freed on the way. With
// `numbered`, the column "id" holds decimals, and becomes an array too.
nb::dict decode_table(std::span<std::string> writes, bool numbered);

}  // namespace thresher::python
