(class_specifier name: (_) @name body: (_)) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(namespace_definition name: (_) @name) @module
(function_definition declarator: (_) @name (default_method_clause)) @function
((field_declaration (type_qualifier) @_qualifier declarator: (_) @name @constant default_value: (_))
  (#match? @_qualifier "^const(expr)?$"))
(field_declaration declarator: (function_declarator) @name @declaration)
(field_declaration declarator: (_) @name @variable default_value: (_))
(field_declaration declarator: (_) @name @declaration)
(function_definition declarator: (_) @name) @declaration
(class_specifier name: (_) @name !body) @declaration
(lambda_expression) @closure

(using_declaration) @import
(call_expression function: (qualified_identifier) @call)

(function_definition (field_initializer_list) body: (_) @works)
(throw_statement) @maybe_filler
