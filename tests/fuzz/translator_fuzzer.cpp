// Defines and verifies a class in a running VM, then translates its methods and finds their frames' references.
// None of the class's code runs.
#include <algorithm>

#include "base/settings/settings.hpp"
#include "classfile/null_message.hpp"
#include "fuzzed_vm.hpp"
#include "heap/roots.hpp"
#include "interp/translation.hpp"
#include "interp/translator/translator.hpp"
#include "jdk/entry.hpp"
#include "loader/defining.hpp"
#include "loader/linking.hpp"
#include "loader/resolution.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace vm::test {
namespace {

// The sanitizer sees a reference that lies outside the frame.
class SlotReader final : public RootVisitor {
 public:
  void visit(Ref& cell) override { cell = Ref::null; }
  void keep_class(Klass* /*klass*/) override {}
};

template <typename Action>
bool succeeds(Action action) {
  const HandleScope scope;
  try {
    action();
    return true;
  } catch (const JavaException&) {
    take_pending_exception();
    return false;
  }
}

bool links(Klass* klass, bool use_stack_maps) {
  Settings::get().options.use_stack_maps = use_stack_maps;
  return succeeds([&] { link_class(klass); });
}

void find_references(const Stream& stream) {
  std::vector<Slot> slots(frame_slots_of(stream.method().code()));
  SlotReader reader;
  const auto visit = [&](const std::vector<Site>& sites, FrameState state) {
    const size_t stride = 1 + sites.size() / 16;
    for (size_t i = 0; i < sites.size(); i += stride) {
      frame_kinds().interpreted->visit_roots({&stream.method(), slots.data(), stream.address_of(sites[i].word), state},
                                             reader);
    }
  };
  visit(stream.sites, FrameState::instruction);
  visit(stream.labels, FrameState::label);
}

void translate_method(Method& method, TranslationMode mode) {
  if (method.code().bytes.empty()) return;
  try {
    const std::unique_ptr<Stream> stream = encode(translate(method, mode));
    find_references(*stream);
    if (stream->sites.empty()) return;
    null_pointer_message(method.holder()->file(), method.info(), stream->sites.back().place.bci);
  } catch (const WorkBudget::Spent&) {
    // A LinkageError, in a run.
  }
}

// Only a reference to a loaded class folds. A name that is missing costs an exception, so few are tried.
void resolve_some_classes(Klass* klass) {
  const ConstantPool& pool = klass->file().pool;
  for (uint16_t index = 1, failures = 0; index < pool.size() && failures < 2; index++) {
    if (pool.tag(index) == Tag::class_ && !succeeds([&] { resolve_class(klass->first_version(), index); })) failures++;
  }
}

void try_class(const std::vector<uint8_t>& bytes) {
  static JNIEnv* const env = boot_fuzzed_vm({"-Xint"});
  static jclass loader_class = env->FindClass("FuzzedLoader");
  static jmethodID constructor = env->GetMethodID(loader_class, "<init>", "()V");
  const RunningScope running;
  const HandleScope scope;
  const Handle loader = handle_of(env->NewObject(loader_class, constructor));
  Klass* klass = nullptr;
  if (!succeeds([&] { klass = define_class(LoaderData::of(loader), {.bytes = bytes}); })) return;
  if (!links(klass, true) && !links(klass, false)) return;
  resolve_some_classes(klass);
  for (Method& method : klass->methods()) {
    translate_method(method, {.folds = false});
    translate_method(method, {.threshold = 256});
  }
}

}  // namespace
}  // namespace vm::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  vm::test::try_class({data, data + size});
  return 0;
}

// Most changes to a class file only break its format, so most of these stay within one method's code and handlers.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (seed % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  try {
    const auto file = vm::parse_class_file({data, data + size}, {.trusted = true});
    const vm::Code* chosen = nullptr;
    size_t total = 0;
    for (const vm::MethodInfo& method : file->methods) total += method.code.bytes.size();
    size_t position = total != 0 ? seed / 8 % total : 0;
    for (const vm::MethodInfo& method : file->methods) {
      if (position < method.code.bytes.size()) {
        chosen = &method.code;
        break;
      }
      position -= method.code.bytes.size();
    }
    if (chosen == nullptr) return LLVMFuzzerMutate(data, size, max_size);
    uint8_t* code = data + (chosen->bytes.data() - file->bytes.data());
    const bool is_in_table = seed % 8 == 1 && chosen->handler_count != 0;
    uint8_t* start = is_in_table ? code + chosen->bytes.size() + 2 : code + position;
    const size_t length =
        is_in_table ? size_t{8} * chosen->handler_count : std::min<size_t>(chosen->bytes.size() - position, 12);
    // What a shorter result leaves over becomes nops.
    std::fill(start + LLVMFuzzerMutate(start, length, length), start + length, 0);
    return size;
  } catch (const vm::ClassFileError&) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
}
