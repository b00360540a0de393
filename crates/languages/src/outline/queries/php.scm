(namespace_definition name: (_) @package)

(class_declaration name: (name) @name) @definition.class
(interface_declaration name: (name) @name) @definition.interface
(trait_declaration name: (name) @name) @definition.trait
(enum_declaration name: (name) @name) @definition.enum
(enum_case name: (name) @name) @definition.variant
((method_declaration name: (name) @name) @definition.constructor (#eq? @name "__construct"))
(method_declaration name: (name) @name) @definition.function
(function_definition name: (name) @name) @definition.function
(const_declaration (const_element . (name) @name)) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter name: (variable_name (name) @name @assigned)) @definition.field
((function_call_expression
  function: (name) @_function
  arguments: (arguments . (argument (_ . (string_content) @name @assigned .)))) @definition.constant
 (#eq? @_function "define"))

((method_declaration name: (name) @test) (#match? @test "^test"))
((method_declaration attributes: (_) @_attributes name: (name) @test) (#match? @_attributes "\\bTest\\b"))
((method_declaration name: (name) @implicit) (#match? @implicit "^__"))
(method_declaration attributes: (_) name: (name) @implicit)

(namespace_use_clause [(name) (qualified_name)] @reference.import)
(base_clause [(name) (qualified_name)] @reference.inherit)
(class_interface_clause [(name) (qualified_name)] @reference.inherit)
(use_declaration [(name) (qualified_name)] @reference.inherit)
(function_call_expression function: [(name) (qualified_name)] @reference.call)
(object_creation_expression [(name) (qualified_name)] @reference.call)
(attribute [(name) (qualified_name)] @reference.call)
(member_call_expression name: (name) @reference.call)
(nullsafe_member_call_expression name: (name) @reference.call)
(scoped_call_expression name: (name) @reference.call)
(assignment_expression left: (member_access_expression name: (name) @reference.write))
(augmented_assignment_expression left: (member_access_expression name: (name) @reference.write))
(assignment_expression left: (scoped_property_access_expression name: (variable_name (name) @reference.write)))
(scoped_property_access_expression name: (variable_name (name) @reference.read))
(named_type (_) @reference.type)
((variable_name (name) @keyword) (#eq? @keyword "this"))
(variable_name (name) @local)
(name) @reference.read

(comment) @comment
