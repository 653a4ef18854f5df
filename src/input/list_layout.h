// How a file's opening shows its layout, for a job that reads lists: see rows_are_lists.
#pragma once

#include <string_view>

#include "input/file_list.h"
#include "input/table_opening.h"

namespace thresher {

// The format of a file whose name gives none: JSON Lines, a table, or lines of words.
InputFormat format_of_lists(const InputFile& file, std::string_view opening);

// Throws DamagedData if a table in which no header was found seems to have columns, each with a
// meaning of its own, and not a list in each row.
void require_lists(const TableOpening& table, const InputOptions& options);

}  // namespace thresher
