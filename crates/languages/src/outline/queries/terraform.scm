(config_file (body (block . (identifier) @_kind . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name)
  (#any-of? @_kind "resource" "data" "ephemeral")) @definition.constant))
(config_file (body (block . (identifier) @_kind . (string_lit (template_literal) @name)
  (#eq? @_kind "variable")) @definition.variable))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @name)
  (#any-of? @owner "output" "module")) @definition.constant))
(config_file (body (block . (identifier) @_kind (body (attribute . (identifier) @name) @definition.constant)
  (#eq? @_kind "locals"))))

; Terraform applies these whether or not anything names them.
((block . (identifier) @_kind (string_lit (template_literal) @implicit))
  (#any-of? @_kind "resource" "module" "output"))

; An argument of a module sets a variable of that module. Any other is a provider's.
((block . (identifier) @_kind (body (attribute . (identifier) @reference.write)))
  (#eq? @_kind "module") (#not-any-of? @reference.write "source" "version" "count" "for_each" "providers" "depends_on"))

(for_intro (identifier) @binding)
(template_for_start (identifier) @binding)
(get_attr (identifier) @reference.read)

(comment) @comment
