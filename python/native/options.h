// Keyword arguments are the commands' flags. They arrive as pairs of bytes, such as
// (b"--min-df", b"2"), with "yes" and "no" for booleans. A name that no flag has is a TypeError.
#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "objects.h"

namespace thresher::python {

// Gives each value to its flag.
void set_flags(const Flags& flags, nb::handle options);

// As the words of a command line.
std::vector<std::string> to_arguments(const Flags& flags, nb::handle options);

}  // namespace thresher::python
