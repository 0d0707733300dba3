#pragma once

#include "interp/template.hpp"

// Which variants each kind of Template has. Each costs start-up time, so a rare one gives way to an extra move.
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

inline constexpr Forms bare               {0, {}};
inline constexpr Forms one_word           {1, {}};
inline constexpr Forms two_words          {2, {}};
inline constexpr Forms constant           {0, {{Form::immediate}}, in_frame};
inline constexpr Forms from_local         {0, {in_frame}, in_frame};
inline constexpr Forms to_local           {0, {cached}, in_frame};
inline constexpr Forms any_move           {0, {any}, cached};
inline constexpr Forms consume            {0, {any}};
inline constexpr Forms one_operand        {0, {loaded}, or_out};
inline constexpr Forms plain_binary       {0, {in_frame, cached}, in_frame};
inline constexpr Forms rare_binary        {0, {near, simple}, cached};
inline constexpr Forms common_binary      {0, {loaded, any}, or_out};
inline constexpr Forms accumulate         {0, {loaded, any}, anywhere};
inline constexpr Forms subtraction        {0, {any, any}, anywhere};
inline constexpr Forms product_and_term   {0, {near, scalar, {Form::slot, Form::field}}, near};
inline constexpr Forms shift_forms        {0, {scalar, simple}, cached};
inline constexpr Forms comparison         {0, {near, scalar}, in_frame};
inline constexpr Forms load_element       {0, {loaded, numeric}, cached};
inline constexpr Forms store_element      {0, {{Form::slot, Form::field}, {Form::slot, Form::tos, Form::immediate, Form::sum}, {Form::slot, Form::tos, Form::immediate, Form::element}}};
inline constexpr Forms store_rare_element {0, {in_frame, {Form::slot, Form::immediate}, simple}};
inline constexpr Forms plain_test_one     {0, {cached}};
inline constexpr Forms plain_test_two     {0, {in_frame, cached}};
inline constexpr Forms test_one           {0, {counted}};
inline constexpr Forms test_two           {0, {counted, any}};
// clang-format on

}  // namespace vm::template_forms
