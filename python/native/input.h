#pragma once

#include <memory>

#include "call.h"
#include "input/source.h"

namespace thresher::python {

// What a job reads: the columns or the files of an _input.Input. Make and drop it with the GIL.
class Input {
 public:
  // Reads the first few records.
  Input(nb::handle input, nb::handle resources);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  Source& source() { return *source_; }
  // Whether those were all. The call is then a light one.
  bool is_light() const { return light_; }
  Call& call() { return *call_; }
  // Reads source(), and stops when the call is interrupted. Use it inside Call::run.
  LocalRunner& runner();

 private:
  bool light_ = false;
  std::optional<Call> call_;
  RunOptions options_;
  std::unique_ptr<Source> source_;
  std::optional<LocalRunner> runner_;
};

// The names by which the readers find a table's text, id and label, or its item and order.
nb::dict usual_names(bool baskets);

// Calls `visit` with each batch of `source`, on this thread.
void for_batches(Source& source, const std::function<void(Batch)>& visit);

}  // namespace thresher::python
