#include "opto/options/compilation_log.hpp"

#include <cstdio>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "classfile/instruction_text.hpp"
#include "object/klass.hpp"

namespace vm::opto {
namespace {

void print_now(const std::string& line) {
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

int64_t CompilationLog::milliseconds_since_first_line() {
  std::call_once(has_started_, [this] { start_ = std::chrono::steady_clock::now(); });
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start_).count();
}

void CompilationLog::event(uint32_t id, std::string_view name, std::string_view text) {
  if (!options().compiler.prints_compilation) return;
  print_now(format("[jit] {:>6} ms {:>5}  {}  {}\n", milliseconds_since_first_line(),
                   id != 0 ? std::to_string(id) : "-", name, text));
}

// % marks on-stack replacement, s a synchronized method, and ! one with handlers. Tier 4 means optimised code.
void CompilationLog::columns(const CompiledMethod& code, std::string_view remark) {
  if (!options().compiler.prints_compilation_columns) return;
  const Method& method = code.method;
  print_now(format("{:>7} {:>4} {}{}{}   4       {}{} ({} bytes){}\n", milliseconds_since_first_line(), code.id,
                   code.loop_entry ? '%' : ' ', method.flags().is_synchronized() ? 's' : ' ',
                   method.code().handler_count != 0 ? '!' : ' ',
                   escaped(format("{}::{}", method.holder()->external_name(), method.name().view())),
                   code.loop_entry ? format(" @ {}", code.loop_entry->bci) : "", method.code().bytes.size(), remark));
}

}  // namespace vm::opto
