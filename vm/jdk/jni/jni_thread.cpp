#include "jdk/jni/jni_thread.hpp"

#include "jdk/binding/boundary.hpp"
#include "jdk/jni/table.hpp"

namespace vm {

JniThread::JniThread() { env.functions = Boundary::exists() ? &Boundary::get().functions() : &jni_functions(); }

void JniThread::delete_local(jobject object) {
  const HandleArea& area = HandleArea::current();
  const bool has_pushed_frames = outer_frames_.size() > first_outer_frame_;
  const Ref* first_of_call = (has_pushed_frames ? outer_frames_[first_outer_frame_] : frame_).first_cell;
  Ref* cell = cell_of(object);
  // An argument's cell is the caller's, which may read it again.
  if (cell < area.begin() || cell < first_of_call || cell >= area.top() || *cell == Ref::null) return;
  *cell = Ref::null;
  if (cell >= frame_.first_cell) free_cells_.push_back(cell);
}

void JniThread::push_local_frame() {
  outer_frames_.push_back(frame_);
  frame_ = {HandleArea::current().top(), free_cells_.size()};
}

void JniThread::pop_local_frame() {
  if (outer_frames_.size() == first_outer_frame_) return;
  HandleArea::current().pop_to(frame_.first_cell);
  free_cells_.resize(frame_.first_free);
  frame_ = outer_frames_.back();
  outer_frames_.pop_back();
}

}  // namespace vm
