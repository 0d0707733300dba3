#pragma once

#include <string>
#include <string_view>

// Every trial loads and translates much the same code. What can be done ahead without the program seeing it, a trial
// hands back to the snapshot: parsing the library's classes, checking the application's, and the first streams.
namespace vm::explore {

// Just before a snapshot, by the thread that has the turn.
void prepare_to_warm_up();
// By a trial as it ends: the work that it did not find done.
std::string repeatable_work();
// By the frozen process.
void warm_up(std::string_view work);

}  // namespace vm::explore
