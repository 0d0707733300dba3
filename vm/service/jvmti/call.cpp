#include "service/jvmti/call.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "jdk/binding/boundary.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"

namespace vm::jvmti {
namespace {

constexpr uintptr_t obsolete_tag = 1;

// The results of the innermost function that this thread is in.
class Results {
 public:
  Results() : outer_(std::exchange(innermost, this)) {}
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results() {
    innermost = outer_;
    for (void* block : blocks) std::free(block);
  }

  static inline thread_local Results* innermost = nullptr;
  std::vector<void*> blocks;
  std::vector<std::pair<jobject*, Handle>> objects;

 private:
  Results* outer_;
};

// An exception that was pending stays so.
void run_in_vm(const std::function<void()>& body, Results& results) {
  const RunningScope running;
  Thread& thread = running.thread();
  std::vector<Ref> objects;
  {
    const HandleScope scope;
    struct Restore {
      ~Restore() { Thread::current().pending_exception = earlier.ref(); }
      Handle earlier;
    } const restore{Handle(std::exchange(thread.pending_exception, Ref::null))};
    try {
      body();
    } catch (const JavaException&) {
      const bool is_memory = take_pending_exception().klass()->is_subtype_of(known::OutOfMemoryError);
      throw Error{is_memory ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_INTERNAL};
    }
    for (const auto& [place, object] : results.objects) objects.push_back(object.ref());
  }
  for (size_t i = 0; i < objects.size(); i++) {
    jobject local = *results.objects[i].first = JniThread::of(thread).new_local(objects[i]);
    if (Boundary::exists()) Boundary::get().note_unlogged(local);
  }
}

}  // namespace

void* allocate_bytes(size_t size) {
  if (size == 0) return nullptr;
  void*& block = Results::innermost->blocks.emplace_back();
  block = std::calloc(size, 1);
  require(block != nullptr, JVMTI_ERROR_OUT_OF_MEMORY);
  return block;
}

char* new_text(std::string_view text) {
  char* copy = allocate<char>(text.size() + 1);
  text.copy(copy, text.size());
  return copy;
}

void give_object(jobject& where, Handle object) {
  Results::innermost->objects.emplace_back(&where, Handle(object.ref()));
}

jmethodID id_of_body(const Method& body) {
  return std::bit_cast<jmethodID>(std::bit_cast<uintptr_t>(&body.identity()) | (body.is_obsolete() ? obsolete_tag : 0));
}

bool is_obsolete_id(jmethodID id) { return (std::bit_cast<uintptr_t>(id) & obsolete_tag) != 0; }

Klass& checked_class(jobject mirror) {
  const Handle object = handle_of(mirror);
  require(object && object.klass()->shape == Shape::mirror, JVMTI_ERROR_INVALID_CLASS);
  return *Klass::of_mirror(object);
}

Method& checked_method(jmethodID id) {
  Method* method = method_of(std::bit_cast<jmethodID>(std::bit_cast<uintptr_t>(id) & ~obsolete_tag));
  require(method != nullptr && method->is_live_identity(), JVMTI_ERROR_INVALID_METHODID);
  HandleArea::current().push(method->holder()->mirror().ref());
  return *method;
}

Handle checked_object(jobject object) {
  const Handle checked = handle_of(object);
  require(static_cast<bool>(checked), JVMTI_ERROR_INVALID_OBJECT);
  return checked;
}

ThreadObject checked_thread(jobject thread) {
  const Handle object = thread != nullptr ? handle_of(thread) : acting_thread();
  require(object && object.klass()->is_subtype_of(known::Thread), JVMTI_ERROR_INVALID_THREAD);
  return {object};
}

jvmtiError detail::run_function(jvmtiEnv* environment, Rules rules, Capability needed,
                                const std::function<void()>& body) {
  if ((rules.phases >> Registry::get().phase & 1) == 0) return JVMTI_ERROR_WRONG_PHASE;
  if (rules.side != Rules::Side::anywhere && Thread::current_or_null() == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  const auto* own = static_cast<const Environment*>(environment);
  if (own == nullptr || !own->is_valid) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!own->has(needed)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  try {
    Results results;
    rules.side == Rules::Side::vm ? run_in_vm(body, results) : body();
    results.blocks.clear();
    return JVMTI_ERROR_NONE;
  } catch (const Error& error) {
    return error.code;
  } catch (const std::bad_alloc&) {
    return JVMTI_ERROR_OUT_OF_MEMORY;
  }
}

}  // namespace vm::jvmti
