#pragma once

#include <memory>

#include "interp/stream.hpp"
#include "interp/translator/operation.hpp"

namespace vm {

// The stream of a mode that resolves nothing ahead. Such a stream depends only on the class file and the options, so
// the start-up cache keeps it, and a later run copies it in place of translating. One that it will not keep may be a
// draft. Throws WorkBudget::Spent.
std::unique_ptr<Stream> first_stream(Method& method, TranslationMode mode);

}  // namespace vm
