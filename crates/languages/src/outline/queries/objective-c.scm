(class_interface "@interface" . (identifier) @name "(") @definition.extension
(class_implementation "@implementation" . (identifier) @name) @definition.extension
(class_interface "@interface" . (identifier) @name) @definition.class
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface

; A method is named by the first word of its selector.
(method_declaration (method_type) . (identifier) @name) @definition.function
(method_definition (method_type) . (identifier) @name) @definition.function
(property_declaration (struct_declaration (struct_declarator [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
]))) @definition.field
(instance_variable (struct_declaration (struct_declarator [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
]))) @definition.field

(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
]) @definition.function
(declaration declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
]) @definition.function
(declaration declarator: [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
  (init_declarator declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)])
]) @definition.variable
(type_definition declarator: [
  (type_identifier) @name
  (pointer_declarator declarator: (type_identifier) @name)
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (type_identifier) @name)))
]) @definition.type
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (identifier) @name) @definition.variant
(field_declaration declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name)]) @definition.field
(preproc_def name: (identifier) @name) @definition.macro
(preproc_function_def name: (identifier) @name) @definition.macro

((method_definition (method_type) . (identifier) @test) (#match? @test "^test"))

(block_literal) @scope

(method_parameter (identifier) @binding)
(parameter_declaration declarator: [(identifier) @binding (pointer_declarator declarator: (identifier) @binding)])

(method_declaration (identifier) @keyword)
(method_definition (identifier) @keyword)
(property_attribute . (identifier) @keyword)
(message_expression receiver: (_) . method: (identifier) @reference.call)
(message_expression method: (identifier) @keyword)
(selector_expression (method_identifier . (identifier) @reference.read))
(class_interface superclass: (identifier) @reference.inherit)
(protocol_reference_list (identifier) @reference.inherit)
(call_expression function: (identifier) @reference.call)
(assignment_expression left: [(identifier) @reference.write (field_expression field: (_) @reference.write)])
(type_identifier) @reference.type
[(identifier) (field_identifier)] @reference.read

(comment) @comment
