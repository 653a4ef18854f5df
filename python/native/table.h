#pragma once

#include <string>
#include <vector>

#include "base/sink.h"
#include "call.h"
#include "objects.h"

namespace thresher::python {

class TableColumn;

// Takes a command's rows as an Avro file, whose header comes in one write, and makes columns of
// them while the job goes on. Make and drop it with the GIL.
class TableSink final : public Sink {
 public:
  // With `numbered`, the column "id" holds decimals, and becomes an array of integers.
  TableSink(Call& call, bool numbered);
  ~TableSink() override;
  TableSink(const TableSink&) = delete;
  TableSink& operator=(const TableSink&) = delete;

  void write(std::string_view bytes) override;
  // From each name to a list of strs or an array of numbers.
  nb::dict take_columns();

 private:
  void read_header(std::string_view header);
  void read_blocks(std::string_view bytes);
  void read_rows(int64_t count, std::string_view block);

  Call& call_;
  bool numbered_;
  std::vector<TableColumn> columns_;
  std::string waiting_;  // Less than a block.
};

}  // namespace thresher::python
