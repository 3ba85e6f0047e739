; C, and what C++ shares with it.

(function_definition declarator: (_) @name body: (_) @body) @function
(preproc_function_def name: (_) @name value: (_) @body) @function
(preproc_function_def name: (_) @name) @declaration
(preproc_def name: (_) @name) @constant
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition type: (struct_specifier name: (_) @_tag !body) declarator: (_) @name
  (#eq? @_tag @name)) @declaration
(type_definition declarator: (_) @name) @type
(enumerator name: (_) @name) @constant
((declaration (type_qualifier) @_qualifier declarator: (init_declarator) @name @binding)
  (#match? @_qualifier "^const(expr)?$"))
(declaration declarator: (init_declarator) @name @variable)
(declaration declarator: (_) @name @declaration)
(struct_specifier name: (_) @name !body) @declaration
((preproc_if condition: (number_literal) @_never alternative: (_)? @enabled) @disabled
  (#eq? @_never "0"))

(preproc_include) @import
(call_expression function: [(identifier) @call (field_expression field: (_) @call)])

(compound_statement) @block
((preproc_arg) @filler (#match? @filler "^\\s*(\\(*\\(void\\) ?0\\)*|do \\{ ?\\} while ?\\(0\\))\\s*$"))
((expression_statement) @filler
  (#match? @filler "^(\\(void\\) ?\\w+|(std::)?abort\\(\\)|assert\\((0|false)\\))?;$"))
((return_statement) @filler (#match? @filler "^return( -?ENOSYS)?;$"))
((expression_statement) @maybe_filler
  (#match? @maybe_filler "^(assert\\((0|false|!\")|[A-Z_]+\\([^,]*\\);$)"))
