// Debian's libasmjit.a reaches `stderr` by a PC-relative address, which cannot leave a shared library.
// The linker's --wrap=stderr sends every use to this copy inside the library.

#include <cstdio>

extern "C" {
extern FILE* const c_library_stderr asm("__real_stderr") __attribute__((visibility("default")));
FILE* stderr_copy asm("__wrap_stderr") = nullptr;
}

namespace {

[[gnu::constructor(101)]] void copy_stderr() { stderr_copy = c_library_stderr; }

}  // namespace
