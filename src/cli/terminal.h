// Standard error, where messages share a line with the progress bar. Thread-safe.
#pragma once

#include <string_view>

namespace thresher {

// Prints lines in place of the bar. Control characters in them are made harmless.
void print_message(std::string_view text);

// Draws the bar, at most ten times a second and not at all for a short job.
void show_progress(std::string_view stage, double fraction);
// Erases the bar for good.
void end_progress();

}  // namespace thresher
