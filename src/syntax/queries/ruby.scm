(singleton_method object: (constant) @owner name: (_) @name body: (_) @body) @function
(singleton_method name: (_) @name body: (_) @body) @function
(method name: (_) @name body: (_) @body) @function
(singleton_method name: (_) @name) @stub
(method name: (_) @name) @stub
(alias name: (_) @name) @function
((call method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @function))
  (#any-of? @_maker "attr_reader" "attr_writer" "attr_accessor"))
((call method: (identifier) @_maker arguments: (argument_list . (simple_symbol) @name @function))
  (#any-of? @_maker "define_method" "alias_method"))
(class name: (_) @name) @type
(module name: (_) @name) @type
((assignment left: (constant) @name right: (call) @_maker) @type
  (#match? @_maker "^((Struct|Class)\\.new|Data\\.define)\\b"))
(assignment left: [(constant) (scope_resolution)] @name) @constant
(assignment left: (identifier) @name) @local

((call method: (identifier) @_loader) @import (#any-of? @_loader "require" "require_relative"))
(call method: (_) @call)

(body_statement) @block
[(nil) (empty_statement)] @filler
((return) @filler (#match? @filler "^return( nil)?$"))
((call method: (identifier) @_raise) @maybe_filler (#any-of? @_raise "raise" "fail"))
