#pragma once

#include <memory>

#include "cli/job_flags.h"
#include "engine/local_runner.h"
#include "engine/venue.h"

namespace thresher {

// The flags' resources, with the defaults and the progress report of the venue that they choose.
RunOptions run_options(const JobFlags& flags);

// That venue. Both arguments must outlive it.
std::unique_ptr<Venue> choose_venue(const JobFlags& flags, LocalRunner& local);

}  // namespace thresher
