#pragma once

#include "interp/template.hpp"

namespace vm {
class TemplateTable;
}

// The generators, by file. Each reads its operands in the order in which they were pushed.
namespace vm::generate {

// These two files hold their own rows beside their generators.
void define_superinstructions(TemplateTable& table);
void define_shortcuts(TemplateTable& table);

// moves.cpp
void do_nothing(Codelet& c, TemplateArg arg);
void move(Codelet& c, TemplateArg arg);
void increment(Codelet& c, TemplateArg arg);
void load_then_increment(Codelet& c, TemplateArg arg);
void load_pins(Codelet& c, TemplateArg arg);
void shuffle(Codelet& c, TemplateArg arg);
void load_root(Codelet& c, TemplateArg arg);
void load_bits(Codelet& c, TemplateArg arg);

// arithmetic.cpp
void binary(Codelet& c, TemplateArg arg);
void shift(Codelet& c, TemplateArg arg);
void divide(Codelet& c, TemplateArg arg);
void floating_remainder(Codelet& c, TemplateArg arg);
void unary(Codelet& c, TemplateArg arg);
void convert(Codelet& c, TemplateArg arg);
void compare(Codelet& c, TemplateArg arg);

// arrays.cpp
void array_length(Codelet& c, TemplateArg arg);
void array_load(Codelet& c, TemplateArg arg);
void array_store(Codelet& c, TemplateArg arg);

// fields.cpp
void get_field(Codelet& c, TemplateArg arg);
void get_low_bit(Codelet& c, TemplateArg arg);
void put_field(Codelet& c, TemplateArg arg);
void get_static(Codelet& c, TemplateArg arg);
void put_static(Codelet& c, TemplateArg arg);

// branches.cpp
void jump(Codelet& c, TemplateArg arg);
void call_subroutine(Codelet& c, TemplateArg arg);
void if_zero(Codelet& c, TemplateArg arg);
void if_compare(Codelet& c, TemplateArg arg);
void if_floating(Codelet& c, TemplateArg arg);
void if_bits(Codelet& c, TemplateArg arg);
void if_byte_field(Codelet& c, TemplateArg arg);
void if_low_bit(Codelet& c, TemplateArg arg);
void table_switch(Codelet& c, TemplateArg arg);
void lookup_switch(Codelet& c, TemplateArg arg);

// calls.cpp
void call(Codelet& c, TemplateArg arg);
void return_value(Codelet& c, TemplateArg arg);
void return_void(Codelet& c, TemplateArg arg);
void throw_exception(Codelet& c, TemplateArg arg);

// allocation.cpp
void new_instance(Codelet& c, TemplateArg arg);
void new_array(Codelet& c, TemplateArg arg);
void new_multi_array(Codelet& c, TemplateArg arg);
void count_allocation(Codelet& c, TemplateArg arg);
void register_finalizer(Codelet& c, TemplateArg arg);

// type_checks.cpp
void check_cast(Codelet& c, TemplateArg arg);
void instance_of(Codelet& c, TemplateArg arg);
void if_instance(Codelet& c, TemplateArg arg);
void if_class(Codelet& c, TemplateArg arg);
void if_method(Codelet& c, TemplateArg arg);
void check_not_null(Codelet& c, TemplateArg arg);
void check_receiver(Codelet& c, TemplateArg arg);
void get_class(Codelet& c, TemplateArg arg);

// monitors.cpp
void monitor_enter(Codelet& c, TemplateArg arg);
void monitor_exit(Codelet& c, TemplateArg arg);
void lock_class(Codelet& c, TemplateArg arg);
void unlock_method(Codelet& c, TemplateArg arg);
void check_unlocked(Codelet& c, TemplateArg arg);

// housekeeping.cpp
void resolve(Codelet& c, TemplateArg arg);
void count_block(Codelet& c, TemplateArg arg);
void check_frame(Codelet& c, TemplateArg arg);
void enter_gate(Codelet& c, TemplateArg arg);
void leave_gate(Codelet& c, TemplateArg arg);
void probe(Codelet& c, TemplateArg arg);
void current_thread(Codelet& c, TemplateArg arg);

// counting.cpp
void charge(Codelet& c, TemplateArg arg);
void charge_at_access(Codelet& c, TemplateArg arg);
void note_run(Codelet& c, TemplateArg arg);
void count_run(Codelet& c, TemplateArg arg);

// profiling.cpp
void profile_call(Codelet& c, TemplateArg arg);
void profile_loop(Codelet& c, TemplateArg arg);
void profile_block(Codelet& c, TemplateArg arg);
void profile_receiver(Codelet& c, TemplateArg arg);

}  // namespace vm::generate
