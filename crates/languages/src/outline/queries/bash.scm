(function_definition name: (_) @name) @definition.function

(declaration_command "local" (variable_assignment name: (variable_name) @binding))
(declaration_command "local" (variable_name) @binding)
(for_statement variable: (_) @binding)
; `NAME=value command` sets it for that command only.
(command (variable_assignment name: (variable_name) @reference.write))
(variable_assignment name: (variable_name) @name @assigned) @definition.variable

((function_definition name: (_) @test) (#match? @test "^test[_A-Z]"))

(variable_assignment name: (subscript name: (_) @reference.write))
((command_name (word) @reference.call) (#match? @reference.call "^[\\w:.-]+$"))
; A function may be an argument, as in `trap cleanup EXIT`.
((command argument: (word) @reference.read) (#match? @reference.read "^[A-Za-z_][\\w:-]*$"))
((variable_name) @reference.read (#match? @reference.read "^[^0-9]"))

(comment) @comment
