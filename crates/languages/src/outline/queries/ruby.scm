(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module
((method name: (identifier) @name) @definition.constructor (#eq? @name "initialize"))
(method name: [(identifier) (constant) (operator)] @name) @definition.function
(method name: (setter (identifier) @name)) @definition.function
(singleton_method name: [(identifier) (constant) (operator)] @name) @definition.function
(singleton_method name: (setter (identifier) @name)) @definition.function
(alias name: (_) @name) @definition.function
(assignment left: [(constant) (scope_resolution)] @name) @definition.constant
(assignment left: [(instance_variable) (class_variable)] @name @assigned) @definition.field
(assignment left: (global_variable) @name @assigned) @definition.variable
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.field
 (#match? @_macro "^[cm]?attr_(reader|writer|accessor)$"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name)) @definition.function
 (#any-of? @_macro "alias_method" "define_method" "scope" "belongs_to" "has_one" "has_many"))

((method name: (identifier) @test) (#match? @test "^test_"))
(method name: (operator) @implicit)

(method_parameters (identifier) @binding)
(block_parameters (identifier) @binding)
(lambda_parameters (identifier) @binding)
(optional_parameter name: (_) @binding)
(keyword_parameter name: (_) @binding)
(splat_parameter name: (_) @binding)
(hash_splat_parameter name: (_) @binding)
(block_parameter name: (_) @binding)
(exception_variable (identifier) @binding)
(assignment left: (identifier) @binding)
(left_assignment_list (identifier) @binding)

(superclass [(constant) (scope_resolution)] @reference.inherit)
((call !receiver method: (identifier) @_macro arguments: (argument_list [(constant) (scope_resolution)] @reference.inherit))
 (#any-of? @_macro "include" "extend" "prepend"))
((call receiver: [(constant) (scope_resolution)] @reference.call method: (identifier) @_method) (#eq? @_method "new"))
(assignment left: (call method: (_) @reference.write))
(operator_assignment left: (call method: (_) @reference.write))
(operator_assignment left: [(instance_variable) (class_variable) (global_variable)] @reference.write)
(call method: [(identifier) (constant)] @reference.call)
(identifier) @reference.bare
[(constant) (instance_variable) (class_variable) (global_variable) (simple_symbol) (hash_key_symbol)] @reference.read

(comment) @comment
