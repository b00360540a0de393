(class_declaration name: (identifier) @name) @definition.class
(mixin_declaration name: (identifier) @name) @definition.trait
(enum_declaration name: (identifier) @name) @definition.enum
(enum_entry name: (identifier) @name) @definition.variant
(extension_declaration name: (identifier) @name) @definition.class
(extension_declaration !name class: (type . (type_identifier) @name)) @definition.extension
(extension_type_declaration name: (extension_type_name . (identifier) @name)) @definition.class
(extension_type_representation name: (identifier) @name) @definition.field
(type_alias (type_identifier) @name) @definition.type

(declaration
  [(constructor_signature (identifier) @name . (formal_parameter_list))
   (constant_constructor_signature (identifier) @name . (formal_parameter_list))
   (factory_constructor_signature (identifier) @name . (formal_parameter_list))
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
(method_declaration
  (method_signature
    [(constructor_signature (identifier) @name . (formal_parameter_list))
     (factory_constructor_signature (identifier) @name . (formal_parameter_list))])) @definition.constructor
(method_declaration
  (method_signature
    [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])) @definition.function
(method_declaration (method_signature (operator_signature operator: (_) @name @implicit))) @definition.function
(function_declaration (function_signature name: (_) @name)) @definition.function
(local_function_declaration (function_signature name: (_) @name)) @definition.function
(getter_declaration (getter_signature name: (_) @name)) @definition.function
(setter_declaration (setter_signature name: (_) @name)) @definition.function
; Those without a body.
[(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @definition.function

(declaration (_ [(initialized_identifier name: (_) @name) (static_final_declaration name: (_) @name)])) @definition.variable
(top_level_variable_declaration
  (_ [(initialized_identifier name: (_) @name) (static_final_declaration name: (_) @name)])) @definition.variable

(method_declaration (annotation) (method_signature (_ name: (identifier) @implicit)))

(field_formal_parameter name: (_) @reference.write)
(formal_parameter (identifier) @binding)
(initialized_variable_declaration name: (_) @binding)
(type_parameter name: (_) @binding)

(combinator (identifier) @reference.import)
(superclass (type . (type_identifier) @reference.inherit))
(mixins (type . (type_identifier) @reference.inherit))
(interfaces (type . (type_identifier) @reference.inherit))
(call_expression function: (identifier) @reference.call)
(call_expression function: (_ property: (identifier) @reference.call))
(call_expression function: (instantiation_expression . (identifier) @reference.call))
(call_expression function: (instantiation_expression . (_ property: (identifier) @reference.call)))
(cascade_call_expression property: (_) @reference.call)
(new_expression type: (type (type_identifier) @reference.call))
(const_object_expression type: (type (type_identifier) @reference.call))
(assignable_expression property: (_) @reference.write)
(assignable_expression . (identifier) @reference.write .)
(field_initializer name: (_) @reference.write)
(type_identifier) @reference.type
[(identifier) (identifier_dollar_escaped)] @reference.read

[(comment) (block_comment) (documentation_comment)] @comment
