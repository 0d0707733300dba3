#include "interp/translation.hpp"

#include "base/options.hpp"
#include "base/techniques.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/codelet_table.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

// Each further one takes twice as many runs of a block.
constexpr size_t most_streams = 12;

}  // namespace

IntrinsicEntry* intrinsic_entry_of(const Method& method) {
  auto* entry = from_low<IntrinsicEntry>(method.entry());
  return entry->codelet == CodeletTable::get().stubs().intrinsic_codelet ? entry : nullptr;
}

void install_entry(Method& method, LowAddress entry) {
  if (IntrinsicEntry* intrinsic = intrinsic_entry_of(method)) {
    intrinsic->otherwise = entry;
  } else {
    method.set_entry(entry);
  }
}

const Stream& Translation::stream_after(const Stream* outdated) {
  const std::lock_guard lock(mutex_);
  if (streams_.empty() || streams_.back().get() == outdated) {
    const bool is_traced = BytecodeTracer::is_in_scope(method_);
    const bool folds = options().fold && !is_traced;
    const int32_t threshold = folds && uses(Technique::retranslation) && streams_.size() + 1 < most_streams
                                  ? options().hot_after << streams_.size()
                                  : 0;
    streams_.push_back(encode(translate(method_, {folds, is_traced, threshold})));
    streams_.back()->is_traced = is_traced;
  }
  install_entry(method_, streams_.back()->address_of(0));
  return *streams_.back();
}

const TypeFlow& Translation::type_flow() {
  const std::lock_guard lock(mutex_);
  if (type_flow_ == nullptr) type_flow_ = std::make_unique<TypeFlow>(method_);
  return *type_flow_;
}

}  // namespace vm
