(function_definition name: (_) @name body: (_) @body) @function
((declaration_command (variable_assignment name: (variable_name) @name)) @constant
  (#match? @constant "^(readonly|(declare|typeset) +-\\w*r)"))
(variable_assignment name: (variable_name) @name) @binding
(declaration_command (variable_name) @name) @declaration

(command_name) @call

[(compound_statement) (subshell)] @block
((command) @filler (#match? @filler "^(:( [^$`]*)?|true|false|(return|exit)( \\d+)?)$"))
([(command) (redirected_statement)] @maybe_filler (#match? @maybe_filler "^(>&2 )?(echo|printf|die) "))
