// A lock for what compiles share. WebAssembly's library has no threads, and so no `std::mutex`.
#pragma once

#ifndef __wasi__
#include <mutex>
#endif

namespace sheen {

/// An object that only one thread uses at a time.
template <typename T>
class Guarded {
public:
    /// Gives what `work(object)` gives.
    template <typename Work>
    auto use(Work work) {
#ifndef __wasi__
        const std::scoped_lock lock(mutex_);
#endif
        return work(object_);
    }

private:
#ifndef __wasi__
    std::mutex mutex_;
#endif
    T object_;
};

}  // namespace sheen
