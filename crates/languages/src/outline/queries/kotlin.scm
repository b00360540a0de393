(package_header (identifier) @package)

(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration "enum" (type_identifier) @name) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.class
(companion_object (type_identifier) @name @definition.constant)
(type_alias . (type_identifier) @name) @definition.type
(type_alias (modifiers) . (type_identifier) @name) @definition.type
(enum_entry (simple_identifier) @name) @definition.variant
(secondary_constructor "constructor" @name) @definition.constructor
(function_declaration (receiver_type (user_type (type_identifier) @owner)) (simple_identifier) @name) @definition.function
(function_declaration (simple_identifier) @name) @definition.function
(class_parameter (binding_pattern_kind) . (simple_identifier) @name) @definition.field
(property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable

; Java reaches the top level of the file through this class.
((file_annotation
  (constructor_invocation
    (user_type) @_annotation
    (value_arguments (value_argument (string_literal (string_content) @name))))) @definition.module
 (#eq? @_annotation "JvmName"))

((function_declaration (modifiers (annotation) @_annotation) (simple_identifier) @test)
 (#match? @_annotation "^@[\\w.]*Test\\b"))
((function_declaration (modifiers) @_modifiers (simple_identifier) @implicit)
 (#match? @_modifiers "@|override|operator"))

(modifiers (annotation) @decorator)

[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

(parameter (simple_identifier) @binding)
(class_parameter . (simple_identifier) @binding)
(variable_declaration (simple_identifier) @binding)
(type_parameter (type_identifier) @binding)

(import_header (identifier) @reference.import)
(delegation_specifier (user_type (type_identifier) @reference.inherit))
(delegation_specifier (constructor_invocation (user_type (type_identifier) @reference.inherit)))
(call_expression . (simple_identifier) @reference.call)
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @reference.call)))
(infix_expression . (_) . (simple_identifier) @reference.call)
(directly_assignable_expression (simple_identifier) @reference.write .)
(directly_assignable_expression (navigation_suffix (simple_identifier) @reference.write) .)
(type_identifier) @reference.type
[(simple_identifier) (interpolated_identifier)] @reference.read

[(line_comment) (multiline_comment)] @comment
