// Each adds its part of thresher._native. python/thresher/_native.pyi describes the whole.
#pragma once

#include "objects.h"
#include "text/analysis_options.h"

namespace thresher::python {

void bind_analysis(nb::module_& module);
void bind_classifier(nb::module_& module);
void bind_commands(nb::module_& module);
void bind_counts(nb::module_& module);
void bind_index(nb::module_& module);
void bind_terms(nb::module_& module);
void bind_tfidf_model(nb::module_& module);

// Python holds the settings of an analyser as bytes, which pickle and compare.
nb::bytes pack_analysis(const AnalysisOptions& options);
AnalysisOptions unpack_analysis(nb::handle packed);
// As keyword arguments.
nb::dict describe_analysis(const AnalysisOptions& options);

}  // namespace thresher::python
