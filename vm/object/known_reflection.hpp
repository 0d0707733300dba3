#pragma once

#include "object/known.hpp"

// The rows that loading, reflection and java.lang.invoke need.
namespace vm::known {

// clang-format off
inline constinit KnownField class_loader{Class, "classLoader"};
inline constinit KnownField class_module{Class, "module"};
inline constinit KnownField class_component_type{Class, "componentType"};
inline constinit KnownField class_data{Class, "classData"};
inline constinit KnownField class_name{Class, "name"};

inline constinit KnownField loader_parent{ClassLoader, "parent"};
inline constinit KnownField loader_name{ClassLoader, "name"};
inline constinit KnownField loader_name_and_id{ClassLoader, "nameAndId"};
inline constinit KnownField loader_unnamed_module{ClassLoader, "unnamedModule"};
inline constinit KnownField loader_parallel_lock_map{ClassLoader, "parallelLockMap"};
inline constinit KnownMethod loader_load_class{ClassLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};
inline constinit KnownMethod loader_check_package_access{ClassLoader, "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"};

inline constinit KnownField module_name{Module, "name"};
inline constinit KnownField module_loader{Module, "loader"};

inline constinit KnownClass BooleanBox{"java/lang/Boolean"};
inline constinit KnownField boolean_box_value{BooleanBox, "value"};
inline constinit KnownClass CharacterBox{"java/lang/Character"};
inline constinit KnownField character_box_value{CharacterBox, "value"};
inline constinit KnownClass FloatBox{"java/lang/Float"};
inline constinit KnownField float_box_value{FloatBox, "value"};
inline constinit KnownClass DoubleBox{"java/lang/Double"};
inline constinit KnownField double_box_value{DoubleBox, "value"};
inline constinit KnownClass ByteBox{"java/lang/Byte"};
inline constinit KnownField byte_box_value{ByteBox, "value"};
inline constinit KnownClass ShortBox{"java/lang/Short"};
inline constinit KnownField short_box_value{ShortBox, "value"};
inline constinit KnownClass IntegerBox{"java/lang/Integer"};
inline constinit KnownField integer_box_value{IntegerBox, "value"};
inline constinit KnownClass LongBox{"java/lang/Long"};
inline constinit KnownField long_box_value{LongBox, "value"};

inline constinit KnownClass SystemClass{"java/lang/System"};
inline constinit KnownField system_security_manager{SystemClass, "security"};  // Static.
inline constinit KnownClass SecurityException{"java/lang/SecurityException"};
inline constinit KnownClass VirtualMachineError{"java/lang/VirtualMachineError"};
inline constinit KnownMethod initializer_error_of_cause{ExceptionInInitializerError, "<init>", "(Ljava/lang/Throwable;)V"};
inline constinit KnownClass InvocationTargetException{"java/lang/reflect/InvocationTargetException"};
inline constinit KnownMethod invocation_target_exception_of_cause{InvocationTargetException, "<init>", "(Ljava/lang/Throwable;)V"};

inline constinit KnownClass MethodHandleNatives{"java/lang/invoke/MethodHandleNatives"};
inline constinit KnownMethod find_method_handle_type{MethodHandleNatives, "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
inline constinit KnownMethod link_method_handle_constant{MethodHandleNatives, "linkMethodHandleConstant", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
inline constinit KnownMethod link_method{MethodHandleNatives, "linkMethod", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};

inline constinit KnownField member_name_class{MemberName, "clazz"};
inline constinit KnownField member_name_name{MemberName, "name"};
inline constinit KnownField member_name_type{MemberName, "type"};
inline constinit KnownField member_name_flags{MemberName, "flags"};
inline constinit KnownClass MethodType{"java/lang/invoke/MethodType"};
inline constinit KnownField method_type_result{MethodType, "rtype"};
inline constinit KnownField method_type_parameters{MethodType, "ptypes"};
inline constinit KnownClass CallSite{"java/lang/invoke/CallSite"};
inline constinit KnownField call_site_target{CallSite, "target"};

inline constinit KnownClass ReflectedMethod{"java/lang/reflect/Method"};
inline constinit KnownField method_class{ReflectedMethod, "clazz"};
inline constinit KnownField method_slot{ReflectedMethod, "slot"};
inline constinit KnownField method_name{ReflectedMethod, "name"};
inline constinit KnownField method_return_type{ReflectedMethod, "returnType"};
inline constinit KnownField method_parameter_types{ReflectedMethod, "parameterTypes"};
inline constinit KnownField method_exception_types{ReflectedMethod, "exceptionTypes"};
inline constinit KnownField method_modifiers{ReflectedMethod, "modifiers"};
inline constinit KnownField method_signature{ReflectedMethod, "signature"};
inline constinit KnownField method_annotations{ReflectedMethod, "annotations"};
inline constinit KnownField method_parameter_annotations{ReflectedMethod, "parameterAnnotations"};
inline constinit KnownField method_annotation_default{ReflectedMethod, "annotationDefault"};

inline constinit KnownClass ReflectedConstructor{"java/lang/reflect/Constructor"};
inline constinit KnownField constructor_class{ReflectedConstructor, "clazz"};
inline constinit KnownField constructor_slot{ReflectedConstructor, "slot"};
inline constinit KnownField constructor_parameter_types{ReflectedConstructor, "parameterTypes"};
inline constinit KnownField constructor_exception_types{ReflectedConstructor, "exceptionTypes"};
inline constinit KnownField constructor_modifiers{ReflectedConstructor, "modifiers"};
inline constinit KnownField constructor_signature{ReflectedConstructor, "signature"};
inline constinit KnownField constructor_annotations{ReflectedConstructor, "annotations"};
inline constinit KnownField constructor_parameter_annotations{ReflectedConstructor, "parameterAnnotations"};

inline constinit KnownClass ReflectedField{"java/lang/reflect/Field"};
inline constinit KnownField field_class{ReflectedField, "clazz"};
inline constinit KnownField field_slot{ReflectedField, "slot"};
inline constinit KnownField field_name{ReflectedField, "name"};
inline constinit KnownField field_type{ReflectedField, "type"};
inline constinit KnownField field_modifiers{ReflectedField, "modifiers"};
inline constinit KnownField field_trusted_final{ReflectedField, "trustedFinal"};
inline constinit KnownField field_signature{ReflectedField, "signature"};
inline constinit KnownField field_annotations{ReflectedField, "annotations"};

inline constinit KnownClass Parameter{"java/lang/reflect/Parameter"};
inline constinit KnownField parameter_name{Parameter, "name"};
inline constinit KnownField parameter_modifiers{Parameter, "modifiers"};
inline constinit KnownField parameter_executable{Parameter, "executable"};
inline constinit KnownField parameter_index{Parameter, "index"};

inline constinit KnownClass RecordComponent{"java/lang/reflect/RecordComponent"};
inline constinit KnownField component_class{RecordComponent, "clazz"};
inline constinit KnownField component_name{RecordComponent, "name"};
inline constinit KnownField component_type{RecordComponent, "type"};
inline constinit KnownField component_accessor{RecordComponent, "accessor"};
inline constinit KnownField component_signature{RecordComponent, "signature"};
inline constinit KnownField component_annotations{RecordComponent, "annotations"};
inline constinit KnownField component_type_annotations{RecordComponent, "typeAnnotations"};

inline constinit KnownClass ReflectedConstantPool{"jdk/internal/reflect/ConstantPool"};
inline constinit KnownField constant_pool_holder{ReflectedConstantPool, "constantPoolOop"};

inline constinit KnownClass MethodAccessorImpl{"jdk/internal/reflect/MethodAccessorImpl"};

inline constinit KnownClass StackTraceElement{"java/lang/StackTraceElement"};
inline constinit KnownField element_class_object{StackTraceElement, "declaringClassObject"};
inline constinit KnownField element_class_name{StackTraceElement, "declaringClass"};
inline constinit KnownField element_method_name{StackTraceElement, "methodName"};
inline constinit KnownField element_file_name{StackTraceElement, "fileName"};
inline constinit KnownField element_line_number{StackTraceElement, "lineNumber"};
inline constinit KnownField element_loader_name{StackTraceElement, "classLoaderName"};
inline constinit KnownField element_module_name{StackTraceElement, "moduleName"};
inline constinit KnownField element_module_version{StackTraceElement, "moduleVersion"};

inline constinit KnownClass StackFrameInfo{"java/lang/StackFrameInfo"};
inline constinit KnownField frame_info_bci{StackFrameInfo, "bci"};
inline constinit KnownField frame_info_version{StackFrameInfo, "<version>"};
inline constinit KnownField class_redefined_count{Class, "classRedefinedCount"};
inline constinit KnownClass StackWalker{"java/lang/StackWalker"};
inline constinit KnownClass AbstractStackWalker{"java/lang/StackStreamFactory$AbstractStackWalker"};
inline constinit KnownMethod do_stack_walk{AbstractStackWalker, "doStackWalk", "(JIIII)Ljava/lang/Object;"};

inline constinit KnownClass ProtectionDomain{"java/security/ProtectionDomain"};
inline constinit KnownClass AccessControlContext{"java/security/AccessControlContext"};
inline constinit KnownField context_domains{AccessControlContext, "context"};
inline constinit KnownField context_is_privileged{AccessControlContext, "isPrivileged"};
inline constinit KnownField context_is_authorized{AccessControlContext, "isAuthorized"};
inline constinit KnownField context_privileged_context{AccessControlContext, "privilegedContext"};
inline constinit KnownField thread_inherited_context{Thread, "inheritedAccessControlContext"};
// clang-format on

}  // namespace vm::known
