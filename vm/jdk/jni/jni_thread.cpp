#include "jdk/jni/jni_thread.hpp"

#include "jdk/binding/boundary.hpp"
#include "jdk/jni/table.hpp"

namespace vm {

JniThread::JniThread() { env.functions = Boundary::exists() ? &Boundary::get().functions() : &jni_functions(); }

void JniThread::delete_local(jobject object) {
  const HandleArea& area = HandleArea::current();
  const Ref* first_of_call = (frame_->depth != 0 ? *(outer_frames_.end() - frame_->depth) : *frame_).first_cell;
  Ref* cell = cell_of(object);
  // An argument's cell is the caller's, which may read it again.
  if (cell < area.begin() || cell < first_of_call || cell >= area.top() || *cell == Ref::null) return;
  *cell = Ref::null;
  if (cell < frame_->first_cell) return;
  free_cells_.push_back(cell);
  frame_->free_cells++;
}

void JniThread::push_local_frame() {
  outer_frames_.push_back(*frame_);
  *frame_ = {.first_cell = HandleArea::current().top(), .depth = frame_->depth + 1};
}

void JniThread::pop_local_frame() {
  if (frame_->depth == 0) return;
  HandleArea::current().pop_to(frame_->first_cell);
  forget_free_cells();
  *frame_ = outer_frames_.back();
  outer_frames_.pop_back();
}

void JniThread::forget_free_cells() { free_cells_.erase(free_cells_.end() - frame_->free_cells, free_cells_.end()); }

// The cells stay, since the call's result may be in one.
void JniThread::forget_locals_of_call() {
  for (forget_free_cells(); frame_->depth != 0; forget_free_cells()) {
    *frame_ = outer_frames_.back();
    outer_frames_.pop_back();
  }
}

}  // namespace vm
