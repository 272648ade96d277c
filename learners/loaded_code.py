"""Whether a loaded module is what its source says.

It isn't after an edit without a reload, after a reload from bytecode that Python took for current, or when
one of its constants was set from outside.
"""

import ast
import inspect
import sys
from collections.abc import Iterator, Sequence
from importlib.util import resolve_name
from types import CodeType, ModuleType
from typing import Any


def is_as_written(module: ModuleType, tree: ast.Module) -> bool:
    written = set(_with_inner(compile(tree, "", "exec", dont_inherit=True)))

    def agrees(holder: Any, statements: Sequence[ast.stmt]) -> bool:
        for name, node in _definitions(statements).items():
            if name not in vars(holder):  # a script hasn't reached it yet
                continue
            value = vars(holder)[name]
            if isinstance(node, ast.ClassDef):
                same = not isinstance(value, type) or agrees(value, node.body)
            elif isinstance(node, ast.FunctionDef):
                code = getattr(inspect.unwrap(value), "__code__", None)
                same = not code or code.co_filename != module.__file__ or code in written
            else:
                same = _has_value(node, value)
            if not same:
                return False
        return True

    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    return agrees(module, tree.body) and all(_has_imported(module, node) for node in imports)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _definitions(statements: Sequence[ast.stmt]) -> dict[str, ast.AST]:
    """What each name was last given."""
    found: dict[str, ast.AST] = {}
    for node in statements:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = node
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found[name] = value
    return found


def _has_value(node: Any, value: Any) -> bool:
    """Only a literal can be told. An empty one is usually there to be filled."""
    try:
        literal = ast.literal_eval(node)
    except (ValueError, TypeError):
        return True
    return not literal or type(literal) is not type(value) or literal == value


def _has_imported(module: ModuleType, node: ast.ImportFrom) -> bool:
    """`from helper import name` keeps the old value when the helper is reloaded."""
    origin = sys.modules.get(resolve_name("." * node.level + (node.module or ""), module.__package__))
    theirs, own = vars(origin) if origin else {}, vars(module)
    pairs = [(alias.name, alias.asname or alias.name) for alias in node.names]
    return all(theirs[name] is own[alias] for name, alias in pairs if name in theirs and alias in own)
