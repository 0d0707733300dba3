#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vm {

// The text of a user's file, which is UTF-8 or, after a byte order mark, UTF-16.
std::string as_utf8(std::string_view bytes);

// Splits an environment variable at white space. Quotes keep a word together. Throws OptionError.
std::vector<std::string> split_variable(std::string_view name, std::string_view text);

// The same for the bytes of a file of -XX:Flags or -XX:VMOptionsFile, where a word that starts with # begins a comment.
std::vector<std::string> split_options_file(std::string_view path, std::string_view bytes);

// Splits the bytes of an @argfile as `java` does: # starts a comment, a quote ends with its line, and inside quotes a
// backslash escapes a character or continues the line. A byte order mark selects UTF-8 or UTF-16.
std::vector<std::string> split_argument_file(std::string_view bytes);

// The parts between the separators, of which there is at least one. They may be empty.
std::vector<std::string> split_at(std::string_view text, char separator);

}  // namespace vm
