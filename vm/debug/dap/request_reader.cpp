#include "debug/dap/request_reader.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

constexpr size_t longest_header = 4096;
constexpr uint64_t longest_body = 16 << 20;

// The last field counts, because the body of a message with a bad header comes before it. Throws BadCommand.
uint64_t content_length(std::string header) {
  constexpr std::string_view name = "content-length:";
  std::ranges::transform(header, header.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const size_t field = header.rfind(name);
  if (field == std::string::npos) throw BadCommand("the message's header has no Content-Length.");
  std::string value = header.substr(field + name.size());
  value.erase(std::min(value.find('\r'), value.size()));
  value.erase(0, value.find_first_not_of(" \t"));
  value.erase(value.find_last_not_of(" \t") + 1);
  const std::optional<uint64_t> length = whole_number(value);
  if (length && *length <= longest_body) return *length;
  throw BadCommand(format("Content-Length is `{}`, but must be a number up to {}.", printable(value), longest_body));
}

}  // namespace

bool RequestReader::read_more() {
  std::array<char, 1 << 16> bytes{};
  for (;;) {
    const ssize_t count = read(input_.descriptor(), bytes.data(), bytes.size());
    if (count > 0) unread_.append(bytes.data(), count);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count > 0;
    pollfd readable{input_.descriptor(), POLLIN, 0};
    poll(&readable, 1, -1);
  }
}

std::optional<std::string> RequestReader::next_header() {
  constexpr std::string_view empty_line = "\r\n\r\n";
  size_t end = 0;
  while ((end = unread_.find(empty_line)) == std::string::npos) {
    if (unread_.size() > longest_header) unread_.erase(0, unread_.size() - longest_header);
    if (!read_more()) return {};
  }
  std::string header = unread_.substr(0, end);
  unread_.erase(0, end + empty_line.size());
  return header;
}

std::optional<Request> RequestReader::next() {
  const std::optional<std::string> header = next_header();
  if (!header) return {};
  uint64_t length = 0;
  try {
    length = content_length(*header);
  } catch (const BadCommand& error) {
    return Request{.fault = error.what()};
  }
  while (unread_.size() < length) {
    if (!read_more()) return {};
  }
  Request request = Request::parse(unread_.substr(0, length));
  unread_.erase(0, length);
  return request;
}

}  // namespace vm::debugger::dap
