#pragma once

#include <string>

#include "debug/prompt/dialogue.hpp"

// What the rows of command_table.cpp call. Each is given the text after the command's name, and throws BadCommand.
namespace vm::debugger::prompt {

using Argument = const std::string&;

// move_commands.cpp
void make_move(Dialogue& dialogue, Move move, Argument count);
void go_to(Dialogue& dialogue, Argument target);
void see_library(Dialogue& dialogue, Argument setting);

// breakpoint_commands.cpp
void add_breakpoint(Dialogue& dialogue, Argument place);
void add_temporary_breakpoint(Dialogue& dialogue, Argument place);
void catch_exception(Dialogue& dialogue, Argument name);
void add_watch(Dialogue& dialogue, Argument expression);
void set_condition(Dialogue& dialogue, Argument number_and_condition);
void ignore_hits(Dialogue& dialogue, Argument number_and_count);
void enable_breakpoint(Dialogue& dialogue, Argument number);
void disable_breakpoint(Dialogue& dialogue, Argument number);
void delete_breakpoint(Dialogue& dialogue, Argument number);
void list_breakpoints(Dialogue& dialogue, Argument /*none*/);
void list_watches(Dialogue& dialogue, Argument /*none*/);

// value_commands.cpp
void show_stack(Dialogue& dialogue, Argument /*none*/);
void show_locals(Dialogue& dialogue, Argument /*none*/);
void print_value(Dialogue& dialogue, Argument expression);
void print_raw_value(Dialogue& dialogue, Argument expression);
void add_display(Dialogue& dialogue, Argument expression);
void delete_display(Dialogue& dialogue, Argument number);
void list_displays(Dialogue& dialogue, Argument /*none*/);
void show_displays(Dialogue& dialogue);

// origin_commands.cpp
void show_origin(Dialogue& dialogue, Argument expression);
void show_whole_origin(Dialogue& dialogue, Argument expression);

// frame_commands.cpp
void show_backtrace(Dialogue& dialogue, Argument /*none*/);
void go_to_frame(Dialogue& dialogue, Argument number);
void go_up(Dialogue& dialogue, Argument /*none*/);
void go_down(Dialogue& dialogue, Argument /*none*/);
void select_frame(Dialogue& dialogue, uint64_t depth);

// thread_commands.cpp
void list_threads(Dialogue& dialogue, Argument /*none*/);
void select_thread(Dialogue& dialogue, Argument number_or_name);
void list_locks(Dialogue& dialogue, Argument /*none*/);

// listing_commands.cpp
void list_instructions(Dialogue& dialogue, Argument reach);
void list_source(Dialogue& dialogue, Argument reach);
void add_directory(Dialogue& dialogue, Argument path);

}  // namespace vm::debugger::prompt
