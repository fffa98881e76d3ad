// One compilation of a batch, on any thread.
#pragma once

#include "batch/file_cache.h"
#include "batch/job_list.h"
#include "batch/ledger.h"

namespace sheen::batch {

struct TaskResult {
    enum class Kind : uint8_t { NotRun, Compiled, UpToDate, Failed };

    Kind kind = Kind::NotRun;
    std::string messages;
    Record record;  ///< If it was compiled.
};

/// `earlier` may be null.
TaskResult run_task(const Task& task, const Record* earlier, FileCache& files);

}  // namespace sheen::batch
