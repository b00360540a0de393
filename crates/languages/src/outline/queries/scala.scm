(package_clause name: (_) @package)

(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(package_object name: (_) @name) @definition.module
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(simple_enum_case name: (_) @name) @definition.variant
(full_enum_case name: (_) @name) @definition.class
(type_definition name: (_) @name) @definition.type
((function_definition name: (_) @name) @definition.constructor (#eq? @name "this"))
(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function
(given_definition name: (_) @name @implicit) @definition.variable
(class_parameter name: (_) @name) @definition.field
(val_definition pattern: (identifier) @name) @definition.variable
(var_definition pattern: (identifier) @name) @definition.variable
(val_declaration name: (_) @name) @definition.variable
(var_declaration name: (_) @name) @definition.variable

((function_definition (annotation) @_annotation name: (_) @test) (#match? @_annotation "Test\\b"))
((function_definition (modifiers) @_modifiers name: (_) @implicit) (#match? @_modifiers "override|implicit"))
((function_definition name: (_) @implicit) (#any-of? @implicit "apply" "unapply" "update"))

[(block) (indented_block) (case_block) (lambda_expression)] @scope

((identifier) @keyword (#any-of? @keyword "this" "super"))
(parameter name: (_) @binding)
(binding name: (_) @binding)
(type_parameters name: (_) @binding)

(import_declaration (identifier) @reference.import)
(namespace_selectors (identifier) @reference.import)
(extends_clause type: (type_identifier) @reference.inherit)
(extends_clause type: (generic_type . (type_identifier) @reference.inherit))
(call_expression function: (identifier) @reference.call)
(call_expression function: (field_expression field: (_) @reference.call))
(generic_function function: (identifier) @reference.call)
(generic_function function: (field_expression field: (_) @reference.call))
(infix_expression operator: (_) @reference.call)
(instance_expression (type_identifier) @reference.call)
(instance_expression (generic_type . (type_identifier) @reference.call))
(assignment_expression left: (identifier) @reference.write)
(assignment_expression left: (field_expression field: (_) @reference.write))
(type_identifier) @reference.type
[(identifier) (operator_identifier)] @reference.read

[(comment) (block_comment)] @comment
