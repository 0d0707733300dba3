#include "opto/options/commanded_methods.hpp"

#include <cstdio>

#include "base/settings/options.hpp"
#include "opto/code/compiled_method.hpp"

namespace vm::opto {

bool is_commanded(Directive directive, const Method& method) {
  return options().compiler.commands.applies(directive, method.holder()->name().view(), method.name().view(),
                                             method.descriptor().view());
}

// A linker is always compiled, since compiled calls of method handles go through it.
bool is_among_those_to_compile(const Method& method) {
  return !options().compiler.commands.has(Directive::compile_only) || method.linker() != Linker::none ||
         is_commanded(Directive::compile_only, method);
}

// Only an empty method can be one: leaving out any other call would change what the program does.
bool Blackholes::contains(const Method& method) {
  if (!is_commanded(Directive::blackhole, method)) return false;
  const Code& code = method.code();
  if (method.flags().is_static() && !method.flags().is_synchronized() && code.bytes.size() == 1 &&
      code.at(0).code() == Bytecode::return_) {
    return true;
  }
  if (const auto [name, is_new] = refused_.insert(name_of_code(method, nullptr)); is_new)
    std::fprintf(stderr, "vm: %s is no blackhole: only an empty, static, void method can be one.\n", name->c_str());
  return false;
}

}  // namespace vm::opto
