(import_declaration (identifier) @reference.import)

(class_declaration "extension" name: (user_type (type_identifier) @name .)) @definition.extension
(class_declaration "struct" name: (type_identifier) @name) @definition.struct
(class_declaration "enum" name: (type_identifier) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration name: (type_identifier) @name) @definition.type
(associatedtype_declaration name: (type_identifier) @name) @definition.type
(enum_entry name: (simple_identifier) @name) @definition.variant
(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name @implicit) @definition.function
(subscript_declaration "subscript" @name @implicit) @definition.function
; Each pattern that names `function_declaration` would take a third of a second to compile.
(_ "func" . name: _ @name) @definition.function
(property_declaration name: (pattern (simple_identifier) @name)) @definition.variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.variable

((_ "func" . name: _ @test) (#match? @test "^test"))
((_ "func" . name: _ @implicit) (#match? @implicit "^\\W"))
((_ (modifiers) @_modifiers "func" . name: _ @test) (#match? @_modifiers "@Test\\b"))
((_ (modifiers) @_modifiers "func" . name: _ @implicit) (#match? @_modifiers "override|@objc|@IBAction"))

(statements) @scope

(parameter (simple_identifier) @binding)
(lambda_parameter (simple_identifier) @binding)
(type_parameter . (type_identifier) @binding)

(inheritance_specifier (user_type (type_identifier) @reference.inherit))
(call_expression . (simple_identifier) @reference.call)
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @reference.call)))
(call_expression . (prefix_expression (simple_identifier) @reference.call))
(constructor_expression (user_type (type_identifier) @reference.call))
(directly_assignable_expression (simple_identifier) @reference.write)
(directly_assignable_expression (navigation_expression (navigation_suffix (simple_identifier) @reference.write)))
(type_identifier) @reference.type
(simple_identifier) @reference.read

[(comment) (multiline_comment)] @comment
