#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vm {

// Without their ends, each of which is LF, CR LF or CR. The last line needs none.
std::vector<std::string> split_lines(std::string_view text);

}  // namespace vm
