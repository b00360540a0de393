(function_declaration name: (_) @name) @definition.function
(assignment_statement
  (variable_list . [(identifier) (dot_index_expression)] @name)
  (expression_list . (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.function
(variable_declaration
  (assignment_statement (variable_list . (identifier) @name) (expression_list . (table_constructor)))) @definition.object
(variable_declaration (assignment_statement (variable_list (identifier) @name))) @definition.variable
(variable_declaration (variable_list (identifier) @name)) @definition.variable
(chunk (assignment_statement (variable_list . (identifier) @name) (expression_list . (table_constructor))) @definition.object)
(chunk (assignment_statement (variable_list (identifier) @name @assigned)) @definition.variable)
(chunk (assignment_statement (variable_list (dot_index_expression table: (identifier)) @name @assigned)) @definition.field)
(field name: (identifier) @name) @definition.field

((function_declaration name: (_) @test) (#match? @test "(^|[.:])[Tt]est[_A-Z]\\w*$"))
((function_declaration name: (_) @implicit) (#match? @implicit "[.:]__\\w+$"))

(function_definition) @scope

(parameters (identifier) @binding)
(for_generic_clause (variable_list (identifier) @binding))
(for_numeric_clause name: (_) @binding)

(function_call name: (identifier) @reference.call)
(function_call name: (dot_index_expression field: (_) @reference.call))
(function_call name: (method_index_expression method: (_) @reference.call))
(variable_list (identifier) @reference.write)
(variable_list (dot_index_expression field: (_) @reference.write))
(identifier) @reference.read

(comment) @comment
