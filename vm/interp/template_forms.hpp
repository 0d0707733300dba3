#pragma once

#include "interp/template.hpp"

// Which variants each kind of Template has. Rare ones are left out, and the translator then moves the operand
// to a slot first.
namespace vm::template_forms {

// clang-format off
inline constexpr FormSet in_frame {Form::slot};
inline constexpr FormSet cached   {Form::slot, Form::tos};
inline constexpr FormSet simple   {Form::slot, Form::tos, Form::immediate};
inline constexpr FormSet near     {Form::slot, Form::tos, Form::field};
inline constexpr FormSet loaded   {Form::slot, Form::tos, Form::field, Form::element};
inline constexpr FormSet scalar   {Form::slot, Form::tos, Form::immediate, Form::field};
inline constexpr FormSet any      {Form::slot, Form::tos, Form::immediate, Form::field, Form::element};
inline constexpr FormSet numeric  {Form::slot, Form::tos, Form::immediate, Form::field, Form::sum};
inline constexpr FormSet counted  {Form::slot, Form::tos, Form::field, Form::element, Form::incremented, Form::raised, Form::lowered};
inline constexpr FormSet or_out   {Form::slot, Form::tos, Form::returned};
inline constexpr FormSet anywhere {Form::slot, Form::tos, Form::field, Form::returned};

inline constexpr Forms bare;
inline constexpr Forms constant           ({{Form::immediate}}, in_frame);
inline constexpr Forms from_local         ({in_frame}, in_frame);
inline constexpr Forms to_local           ({cached}, in_frame);
inline constexpr Forms any_move           ({any}, cached);
inline constexpr Forms consume            ({any});
inline constexpr Forms one_operand        ({loaded}, or_out);
inline constexpr Forms plain_binary       ({in_frame, cached}, in_frame);
inline constexpr Forms rare_binary        ({near, simple}, cached);
inline constexpr Forms common_binary      ({loaded, any}, or_out);
inline constexpr Forms accumulate         ({loaded, any}, anywhere);
inline constexpr Forms subtraction        ({any, any}, anywhere);
inline constexpr Forms product_and_term   ({near, scalar, {Form::slot, Form::field}}, near);
inline constexpr Forms shift_forms        ({scalar, simple}, cached);
inline constexpr Forms comparison         ({near, scalar}, in_frame);
inline constexpr Forms load_element       ({loaded, numeric}, cached);
inline constexpr Forms store_element      ({{Form::slot, Form::field}, {Form::slot, Form::tos, Form::immediate, Form::sum}, {Form::slot, Form::tos, Form::immediate, Form::element}});
inline constexpr Forms store_rare_element ({in_frame, {Form::slot, Form::immediate}, simple});
inline constexpr Forms plain_test_one     ({cached});
inline constexpr Forms plain_test_two     ({in_frame, cached});
inline constexpr Forms test_one           ({counted});
inline constexpr Forms test_two           ({counted, any});
// clang-format on

}  // namespace vm::template_forms
