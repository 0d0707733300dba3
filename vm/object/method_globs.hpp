#pragma once

#include <string>

#include "object/klass.hpp"

namespace vm {

std::string dotted_name(const Method& method);  // "a.b.Tour.factorial", in modified UTF-8.

// A glob over package.Class.method, in which / and :: stand for dots. One that matches a class matches its methods.
bool matches_method(const std::string& glob, const Method& method);
bool matches_class(const std::string& glob, const Klass& klass);

}  // namespace vm
