#include "codegen/code_comments.hpp"

#include <algorithm>
#include <utility>

#include "base/fatal.hpp"

namespace vm {

void CodeComments::record(size_t offset, std::string_view text) {
  guarantee(comments_.empty() || comments_.back().offset <= offset, "code comments are out of order");
  comments_.push_back(
      {static_cast<uint32_t>(offset), static_cast<uint32_t>(texts_.size()), static_cast<uint32_t>(text.size())});
  texts_ += text;
}

void CodeComments::append(CodeComments other, size_t offset) {
  if (empty() && offset == 0) {
    *this = std::move(other);
    return;
  }
  for (const Comment& comment : other.comments_) {
    record(offset + comment.offset, std::string_view(other.texts_).substr(comment.text_start, comment.text_length));
  }
}

std::vector<std::string_view> CodeComments::at(size_t offset) const {
  std::vector<std::string_view> found;
  auto comment = std::partition_point(comments_.begin(), comments_.end(),
                                      [&](const Comment& candidate) { return candidate.offset < offset; });
  for (; comment != comments_.end() && comment->offset == offset; ++comment) {
    found.push_back(std::string_view(texts_).substr(comment->text_start, comment->text_length));
  }
  return found;
}

}  // namespace vm
