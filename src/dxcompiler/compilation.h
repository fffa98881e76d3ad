// One call of the compiler, whose arguments are the flags of dxc.
#pragma once

#include "driver/shared_work.h"
#include "dxcompiler/objects.h"

namespace sheen::dxcompiler {

/// `source` is UTF-8. Without a handler, no file can be included.
Reference<Result> run_compiler(std::string source, std::span<const wchar_t* const> arguments, IncludeHandler* handler,
                               driver::SharedWork& shared_work);

}  // namespace sheen::dxcompiler
