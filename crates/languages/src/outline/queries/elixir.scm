; Every declaration is a call of a macro.
((call target: (identifier) @_macro (arguments . (alias) @name)) @definition.module (#eq? @_macro "defmodule"))
((call target: (identifier) @_macro (arguments . (alias) @name)) @definition.interface (#eq? @_macro "defprotocol"))
((call target: (identifier) @_macro (arguments . (alias) @name)) @definition.extension (#eq? @_macro "defimpl"))
((call
  target: (identifier) @_macro
  (arguments .
    [(identifier) @name
     (call target: (identifier) @name)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])) @definition.function
 (#any-of? @_macro "def" "defp" "defdelegate" "defguard" "defguardp"))
((call
  target: (identifier) @_macro
  (arguments .
    [(identifier) @name
     (call target: (identifier) @name)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])) @definition.macro
 (#any-of? @_macro "defmacro" "defmacrop"))
((call
  target: (identifier) @_macro
  (arguments
    [(keywords (pair key: (keyword) @name) @definition.field)
     (list [(atom) @name @definition.field (keywords (pair key: (keyword) @name) @definition.field)])]))
 (#any-of? @_macro "defstruct" "defexception"))
((unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))) @definition.type
 (#any-of? @_attribute "type" "typep" "opaque"))
((unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: (call target: (identifier) @name))))) @definition.function
 (#eq? @_attribute "callback"))

((unary_operator operator: "@" operand: (call target: (identifier) @keyword))
 (#any-of? @keyword
  "after_compile" "before_compile" "behaviour" "callback" "compile" "deprecated" "derive" "describetag" "dialyzer" "doc"
  "enforce_keys" "external_resource" "impl" "macrocallback" "moduledoc" "moduletag" "opaque" "optional_callbacks" "spec"
  "tag" "type" "typedoc" "typep"))
(unary_operator operator: "@" operand: (call target: (identifier) @name)) @definition.constant
((call target: (identifier) @keyword)
 (#match? @keyword "^(def(p|module|protocol|impl|macrop?|guardp?|delegate|struct|exception)?|alias|import|require|use|case|cond|for|if|quote|receive|try|unless|unquote|with)$"))

((call target: (identifier) @_macro (arguments . (alias) @reference.import))
 (#any-of? @_macro "alias" "import" "require" "use"))
((call target: (identifier) @_attribute (arguments . (alias) @reference.inherit)) (#eq? @_attribute "behaviour"))
((call target: (identifier) @_attribute (arguments (binary_operator left: (call target: (identifier) @reference.type))))
 (#eq? @_attribute "spec"))
(call target: (identifier) @reference.call)
(call target: (dot right: (identifier) @reference.call))
(binary_operator operator: "|>" right: (identifier) @reference.call)
((keyword) @keyword (#match? @keyword "^(do|else):"))
[(identifier) (alias) (atom) (keyword)] @reference.read

(comment) @comment
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @comment
 (#any-of? @_attribute "doc" "moduledoc" "typedoc"))
