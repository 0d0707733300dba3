#include "loader/linkage.hpp"

#include <utility>

#include "runtime/strings.hpp"

namespace vm {
namespace {

// javac's pools end with many names, which are never resolved.
size_t resolvable_entries(const ConstantPool& pool) {
  size_t count = pool.size();
  while (count > 1 && pool.tag(count - 1) == Tag::utf8) count--;
  return count;
}

}  // namespace

Linkage::Linkage(ClassVersion& version)
    : version_(version), entries_(std::make_unique<Outcome[]>(resolvable_entries(version.pool()))) {}

const Ref* Linkage::add_root(Handle object) {
  const Ref* cell = version_.klass()->loader_data().add_root(object);
  if (version_.number() == 0) return cell;
  const std::lock_guard lock(mutex_);
  return roots_.emplace_back(cell);
}

void Linkage::remove_roots() {
  for (const Ref* cell : std::exchange(roots_, {})) version_.klass()->loader_data().remove_root(cell);
}

Outcome& Linkage::site(uint32_t key) {
  const std::lock_guard lock(mutex_);
  return sites_[key];
}

const CallTarget* Linkage::keep(CallTarget target) {
  const std::lock_guard lock(mutex_);
  return &targets_.emplace_front(target);
}

Linkage::Likeness::Likeness(Handle exception) {
  if (!exception || !exception.klass()->loader().is_boot()) return;
  const auto has_constructor = [&](Symbol descriptor) {
    return exception.klass()->find_method("<init>"_symbol, descriptor) != nullptr;
  };
  if (!has_constructor("()V"_symbol) || !has_constructor("(Ljava/lang/String;)V"_symbol)) return;
  klass = exception.klass();
  if (const Handle text = exception.get_ref(known::throwable_message)) message = string_text(text);
}

Handle Linkage::Likeness::make() const { return new_exception(klass, message); }

void Linkage::settle_with_pending_exception(Outcome& outcome, Cause cause) {
  const Handle error = take_pending_exception();
  const Klass* linkage_error = known::LinkageError;
  if (!error.klass()->is_subtype_of(linkage_error)) throw_exception(error);
  const Handle kept_cause = cause == Cause::repeated ? error.get_ref(known::throwable_cause) : Handle();
  Failure failure{Likeness(error), Likeness(kept_cause == error ? Handle() : kept_cause)};
  if (failure.error.klass == nullptr) failure.original = add_root(error);

  std::unique_lock lock(mutex_);
  const Failure* kept = &failures_.emplace_front(std::move(failure));
  lock.unlock();
  if (outcome.try_set(reinterpret_cast<uintptr_t>(kept) | Outcome::failed)) throw_exception(error);
}

void Linkage::throw_again(const Outcome& outcome) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto& failure = *reinterpret_cast<const Failure*>(outcome.word_.load() & ~Outcome::failed);
  if (failure.original != nullptr) throw_exception(Handle::of_cell(failure.original));
  const Handle error = failure.error.make();
  // Not through initCause, which some errors' constructors rule out.
  if (failure.cause.klass != nullptr) error.set_ref(known::throwable_cause, failure.cause.make());
  throw_exception(error);
}

}  // namespace vm
