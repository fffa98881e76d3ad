#include "batch/run.h"

#include <atomic>
#include <csignal>
#include <thread>

#include <unistd.h>

#include "cli/console.h"

namespace sheen::batch {
namespace {

class ProgressBar {
public:
    void show(size_t done, size_t total) const {
        constexpr size_t width = 30;
        if (is_on_terminal_) {
            const size_t filled = done * width / total;
            cli::print_to_stderr(format_text("\r[{:#<{}}{:.<{}}] {}/{}", "", filled, "", width - filled, done, total));
        }
    }

    void erase() const { cli::print_to_stderr(is_on_terminal_ ? "\r\x1B[K" : ""); }

private:
    bool is_on_terminal_ = isatty(STDERR_FILENO) != 0;
};

class Batch {
public:
    Batch(std::span<const Task> tasks, const Ledger& ledger)
        : tasks_(tasks), ledger_(ledger), result_{std::vector<TaskResult>(tasks.size())}, is_done_(tasks.size()) {}

    /// This thread only watches. Every signal of interest is blocked, and it takes them in its own time.
    BatchResult run(size_t thread_count) {
        sigset_t signals;
        sigemptyset(&signals);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, all_done}) {
            sigaddset(&signals, signal);
        }
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);

        working_ = std::min(thread_count, tasks_.size());
        std::vector<std::jthread> threads(working_);
        for (std::jthread& thread : threads) {
            thread = std::jthread([this] { work(); });
        }

        while (working_ > 0) {
            bar_.show(done_count_, tasks_.size());
            constexpr timespec tick = {.tv_nsec = 100'000'000};
            if (const int signal = sigtimedwait(&signals, nullptr, &tick); signal > 0 && signal != all_done) {
                result_.signal = signal;
                next_task_ = tasks_.size();
            }
            print_messages();
        }
        threads.clear();
        print_messages();
        bar_.erase();
        return std::move(result_);
    }

private:
    static constexpr int all_done = SIGUSR1;

    void work() {
        for (size_t index = next_task_++; index < tasks_.size(); index = next_task_++) {
            const auto earlier = ledger_.find(tasks_[index].output);
            result_.tasks[index] =
                run_task(tasks_[index], earlier != ledger_.end() ? &earlier->second : nullptr, files_);
            is_done_[index] = true;
            ++done_count_;
        }
        if (--working_ == 0) {
            kill(getpid(), all_done);
        }
    }

    void print_messages() {
        for (; printed_ < tasks_.size() && is_done_[printed_]; ++printed_) {
            if (const std::string& messages = result_.tasks[printed_].messages; !messages.empty()) {
                bar_.erase();
                cli::print_to_stderr(messages);
            }
        }
    }

    std::span<const Task> tasks_;
    const Ledger& ledger_;
    FileCache files_;
    ProgressBar bar_;

    BatchResult result_;
    std::vector<std::atomic<bool>> is_done_;
    std::atomic<size_t> next_task_ = 0;
    std::atomic<size_t> done_count_ = 0;
    std::atomic<size_t> working_ = 0;
    size_t printed_ = 0;
};

}  // namespace

BatchResult run_tasks(std::span<const Task> tasks, const Ledger& ledger, size_t thread_count) {
    return Batch(tasks, ledger).run(thread_count);
}

}  // namespace sheen::batch
