#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/settings/trace_options.hpp"
#include "trace/analysis.hpp"
#include "trace/session.hpp"

// The analyses, a file each. Making one can throw std::runtime_error, with a message for the user.
namespace vm {

// Adds the histograms that `wishes` names, and the report that prints them.
void add_report(Session& session, const TraceOptions& wishes);
void add_budget(Session& session, uint64_t steps);
std::unique_ptr<Analysis> make_profile(const TraceOptions& wishes);
std::unique_ptr<Analysis> make_user_closure(const std::string& library_and_arguments);
std::unique_ptr<Analysis> make_numbering(const TraceOptions& wishes);

// "app", "a.* !a.B.*" or "within a.B.f"
std::string describe_scope(const TraceOptions& wishes);

}  // namespace vm
