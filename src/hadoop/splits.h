// How the files on a cluster become the work of mappers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hadoop/gateway.h"
#include "hadoop/job_plan.h"
#include "input/read_log.h"

namespace thresher {

// As find_files(), and a path that does not exist may be one of Hadoop's patterns.
std::vector<StoredFile> find_cluster_files(Gateway& gateway, const InputOptions& input,
                                           ReadLog& log);

// Says whether a file can be read in stretches.
using CanCut = std::function<bool(const StoredFile&)>;

// Cuts large files and packs small ones into even splits of `size` bytes at most, in the order of
// the files. There is at least one.
std::vector<Split> plan_splits(std::span<const StoredFile> files, uint64_t size,
                               const CanCut& can_cut);

}  // namespace thresher
