#include "debug/places/catalog.hpp"

#include <optional>

#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/places/place_checks.hpp"
#include "debug/places/place_completion.hpp"
#include "debug/places/place_syntax.hpp"

namespace vm::debugger {

// The class path is listed only when a place first needs it.
class Catalog::Index {
 public:
  Index(const Options& run, LoadedClasses loaded) : run_(run), loaded_(std::move(loaded)) {}

  KnownClasses& classes_now() {
    if (!classes_) classes_.emplace(run_, loaded_);
    classes_->refresh();
    return *classes_;
  }

 private:
  const Options& run_;
  LoadedClasses loaded_;
  std::optional<KnownClasses> classes_;
};

Catalog::Catalog(const Options& run, LoadedClasses loaded) : index_(std::make_unique<Index>(run, std::move(loaded))) {}

Catalog::~Catalog() = default;

CheckedPlace Catalog::check(const std::string& text) {
  const Place place = parse_place(text);
  if (place.kind == Place::Kind::bci) return check_method_place(index_->classes_now(), place);
  if (place.kind == Place::Kind::line) return check_line_place(index_->classes_now(), place);
  return place.pattern == "*" ? CheckedPlace{place} : check_catch_place(index_->classes_now(), place);
}

Place Catalog::place_at(const MethodName& method, uint32_t bci) {
  return {.pattern = to_utf8(with_dots(method.holder) + '.' + method.name), .number = bci, .method = method};
}

std::vector<std::string> Catalog::complete(const std::string& start, bool wants_only_classes) {
  return complete_place(index_->classes_now(), start, wants_only_classes);
}

}  // namespace vm::debugger
