#include "jdk/jni/jni_thread.hpp"

#include "jdk/binding/boundary.hpp"
#include "jdk/jni/table.hpp"

namespace vm {

JniThread::JniThread() { env.functions = Boundary::exists() ? &Boundary::get().functions() : &jni_functions(); }

const JniThread::LocalFrame& JniThread::first_frame_of_call() const {
  return outer_frames_.size() > first_outer_frame_ ? outer_frames_[first_outer_frame_] : frame_;
}

void JniThread::forget_locals_of_call() {
  free_cells_.resize(first_frame_of_call().first_free);
  outer_frames_.resize(first_outer_frame_);
}

void JniThread::delete_local(jobject object) {
  const HandleArea& area = HandleArea::current();
  const Ref* first_of_call = first_frame_of_call().first_cell;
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

bool NativeCall::enter_in_turn(Thread& thread, bool is_jdks) {
  const bool was_jdks = note_native_is_jdks(thread, is_jdks);
  enter_native(thread);
  return was_jdks;
}

void NativeCall::leave_in_turn(Thread& thread, bool was_jdks) {
  leave_native(thread);
  note_native_is_jdks(thread, was_jdks);
}

}  // namespace vm
