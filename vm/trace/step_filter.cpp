#include "trace/step_filter.hpp"

#include <fnmatch.h>

#include <cstdio>

#include "base/text/printable.hpp"
#include "object/known.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"
#include "trace/names.hpp"

namespace vm {

StepFilter::StepFilter(const TraceOptions& wishes)
    : threads_(wishes.threads),
      filters_("--trace-filter", wishes.filters, "all"),
      exclusions_("--trace-exclude", wishes.exclusions, "!all"),
      unseen_threads_(wishes.threads.begin(), wishes.threads.end()) {
  if (!threads_.empty()) vm_events().collection_begins.listen([this] { latest_thread_.reset(); });
}

// Both lists are always asked, so that each learns which of its patterns have matched.
bool StepFilter::shows(const Method& method) {
  const bool is_excluded = exclusions_.selects(method);
  return filters_.selects(method) && !is_excluded;
}

bool StepFilter::has_wanted_name() {
  const Ref thread = Thread::current().acting_object();
  const Ref given = thread != Ref::null ? Object::at(thread)->field<Ref>(known::thread_name) : Ref::null;
  if (latest_thread_ && latest_thread_->first == given) return latest_thread_->second;
  const std::string name = to_utf8(current_thread_name());
  bool is_shown = false;
  for (const std::string& wanted : threads_) {
    if (wanted != name && fnmatch(wanted.c_str(), name.c_str(), 0) != 0) continue;
    unseen_threads_.erase(wanted);
    is_shown = true;
  }
  latest_thread_ = {given, is_shown};
  return is_shown;
}

void StepFilter::report_unmatched() const {
  filters_.report_unmatched("among the steps traced");
  exclusions_.report_unmatched("among the steps traced");
  for (const std::string& name : unseen_threads_) {
    std::fprintf(
        stderr,
        "vm: --trace-thread=%s matched no thread among the steps traced.\n    Give the thread's name, such as main.\n",
        printable(name).c_str());
  }
}

}  // namespace vm
