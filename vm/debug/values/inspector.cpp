#include "debug/values/inspector.hpp"

#include "debug/protocol/questions_json.hpp"
#include "debug/values/code_views.hpp"
#include "debug/values/frame_views.hpp"
#include "debug/values/name_completion.hpp"
#include "debug/values/thread_views.hpp"
#include "debug/values/value_views.hpp"

namespace vm::debugger {

std::optional<Json> answer_question(const StoppedRun& run, const Message& question) {
  if (question.is<AskBacktrace>()) return Json(view_backtrace(run, question.as<AskBacktrace>()));
  if (question.is<AskThreads>()) return Json(view_threads(run));
  if (question.is<AskFrameValues>()) return Json(view_frame_values(run, question.as<AskFrameValues>()));
  if (question.is<AskValue>()) return Json(view_value(run, question.as<AskValue>()));
  if (question.is<AskParts>()) return Json(view_parts(run, question.as<AskParts>()));
  if (question.is<AskNames>()) return Json(complete_names(run, question.as<AskNames>()));
  if (question.is<AskInstructions>()) return Json(view_instructions(question.as<AskInstructions>()));
  if (question.is<AskClasses>()) return Json(view_classes());
  if (question.is<AskClassFiles>()) return Json(view_class_files(question.as<AskClassFiles>()));
  return std::nullopt;
}

}  // namespace vm::debugger
