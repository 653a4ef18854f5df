#pragma once

#include <string>

#include "base/sink.h"
#include "classify/evaluation.h"
#include "output/json_writer.h"
#include "output/row_format.h"

namespace thresher {

// In a JSON format, one object. Otherwise a row for each label: its scores and, unless the labels
// are very many, its line of the confusion matrix. A table ends with the overview.
void write_evaluation(const Evaluation& evaluation, RowFormat format, Sink& out);

// That object's members, for an object that the caller has begun.
void put_evaluation_members(JsonWriter& json, const Evaluation& evaluation);

// One line: the accuracy, the mean F1 and the throughput.
std::string overview(const Evaluation& evaluation);

}  // namespace thresher
