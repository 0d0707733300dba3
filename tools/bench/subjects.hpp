#pragma once

#include <span>
#include <string>
#include <vector>

#include "request.hpp"

namespace vm::bench {

struct BuiltIn {
  const char* name;
  const char* class_name;  // In the package codelet.bench.
  const char* summary;
};

std::span<const BuiltIn> built_in_table();

// What is measured: a built-in benchmark, or the user's program.
struct Subject {
  std::string name;
  bool is_built_in = true;
  std::string class_name;  // With dots.
  std::vector<std::string> arguments;
  std::string class_path;   // The harness is on it.
  std::string class_bytes;  // The main class, if the class path does not lead to it.
  std::string jdk = {};     // The one that this VM runs a user's program on.
};

// Throws OptionError and CommandError.
std::vector<Subject> choose_subjects(const Request& request);

// A program that does nothing, to try a JVM with.
Subject empty_program();

// The executable that is running.
std::string own_path();

}  // namespace vm::bench
