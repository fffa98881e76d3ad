// One compilation of a batch, on any thread.
#pragma once

#include "batch/plan.h"
#include "batch/schedule.h"
#include "driver/shared_work.h"

namespace sheen::batch {

struct TaskResult {
    enum class Kind : uint8_t { NotRun, Compiled, UpToDate, Failed };

    Kind kind = Kind::NotRun;
    std::vector<std::string> messages;  ///< Each with its notes.
    Record record;                      ///< If it was compiled.
};

/// What the tasks of a batch share.
struct Workshop {
    std::span<const Task> tasks;
    const Plan& plan;
    const Ledger& ledger;
    Schedule schedule{tasks.size()};
    FileCache files;
    driver::SharedWork shared_work;
};

struct Attempt {
    TaskResult result;
    std::optional<size_t> awaited;  ///< If set, nothing was done, because the task needs this one's output first.
};

Attempt attempt_task(const Schedule::Turn& turn, Workshop& workshop);

}  // namespace sheen::batch
