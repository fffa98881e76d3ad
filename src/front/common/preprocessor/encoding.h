// Files as editors save them.
#pragma once

#include <string>

namespace sheen::front::pp {

/// The text of a stored file: UTF-16 with a byte-order mark becomes UTF-8, and the mark and any trailing NULs or
/// Ctrl-Zs are dropped. Other bytes stay as they are, so comments may be in any encoding that extends ASCII.
std::string decode_source(std::string bytes);

}  // namespace sheen::front::pp
