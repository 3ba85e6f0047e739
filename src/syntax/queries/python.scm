(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name) @type
(type_alias_statement left: (_) @name) @type
(assignment left: (identifier) @name !right) @declaration
(assignment left: (identifier) @name right: (ellipsis)) @declaration
(assignment left: (identifier) @name right: (lambda body: (_) @body)) @function
((assignment left: (identifier) @name right: (call function: (_) @_maker)) @type
  (#match? @_maker "\\b(NewType|NamedTuple|namedtuple|TypedDict|Enum)$"))
((assignment left: (identifier) @name type: (_) @_type) @type (#match? @_type "\\bTypeAlias$"))
; `retry = lib.retry`, and `retry = None` for an import that failed.
((assignment left: (identifier) @name right: (attribute attribute: (_) @_same)) @imported
  (#eq? @name @_same))
(except_clause (block (expression_statement (assignment left: (identifier) @name right: (none)) @imported)))
(assignment left: (identifier) @name) @binding
(assignment left: (pattern_list (identifier) @name)) @binding
(assignment left: (tuple_pattern (identifier) @name)) @binding

[(import_statement) (import_from_statement)] @import
(call function: [(identifier) @call (attribute attribute: (_) @call)])

(block) @block
(pass_statement) @filler
(lambda body: [(ellipsis) (none)] @filler)
(expression_statement . [(ellipsis) (string) (concatenated_string) (none)] .) @filler
(expression_statement (parenthesized_expression [(string) (concatenated_string)])) @filler
((return_statement) @filler
  (#match? @filler "^return\\s*(None|\\.\\.\\.|NotImplemented|NotImplementedError(\\(.*\\))?)?$"))
(raise_statement) @maybe_filler
((assert_statement) @maybe_filler (#match? @maybe_filler "^assert\\s+(False|0)\\b"))
((expression_statement) @filler (#eq? @filler "yield"))
; `message = "…"` and `del argument`, just before a `raise`.
((expression_statement (assignment right: (string))) @filler . (raise_statement))
((delete_statement) @filler . (raise_statement))
