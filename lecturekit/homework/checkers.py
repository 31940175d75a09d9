"""Which of the master's names are checkers, so that a student gains nothing by redefining them.

They are the built-ins, whatever given cells import, the functions and classes of locked and test cells, a function
in an unlocked cell that gives a test's verdict, and a number from a locked cell that a verdict compares against.
A name that the master's own answers define is never one.
"""

import ast
from collections.abc import Iterator
from typing import Any

from lecturekit.course import code
from lecturekit.homework.master import Master, imported


def _verdicts(source: str) -> Iterator[ast.expr]:
    """What is asserted, and the calls that assert by themselves."""
    waiting: list[ast.expr] = []
    for node in code.nodes(source):
        match node:
            case ast.Assert(test=found) | ast.Expr(ast.Call() as found):
                waiting.append(found)
    while waiting:
        match verdict := waiting.pop():
            case ast.BoolOp(values=parts):
                waiting += parts
            case (
                ast.UnaryOp(operand=part)
                | ast.Call(args=[ast.GeneratorExp(elt=part) | (ast.Compare() as part)])
            ):
                waiting.append(part)
        yield verdict


def _asserts(function: ast.stmt) -> bool:
    return any(
        isinstance(node, ast.Assert) or "assert" in getattr(node, "attr", getattr(node, "id", "")).lower()
        for node in ast.walk(function)
    )


class Checkers:
    def __init__(self, master: Master) -> None:
        tests = master.code("test")
        verdicts = [verdict for source in tests for verdict in _verdicts(source)]
        called = {v.func.id for v in verdicts if isinstance(v, ast.Call) and isinstance(v.func, ast.Name)}
        asserted = {
            node.test.func.id
            for source in tests
            for node in code.nodes(source)
            if isinstance(node, ast.Assert)
            and isinstance(node.test, ast.Call)
            and isinstance(node.test.func, ast.Name)
        }

        def is_checker(statement: ast.stmt) -> bool:
            if not isinstance(statement, ast.FunctionDef) or statement.name not in called:
                return False
            raises = any(isinstance(node, ast.Raise) for node in ast.walk(statement))
            return statement.name in asserted or raises or _asserts(statement)

        self.unlocked: dict[int, list[str]] = {}
        self.free: set[str] = set()
        self.limits = {part.id for v in verdicts for part in _operands(v) if isinstance(part, ast.Name)}
        for position, slot in enumerate(master.slots):
            for statement in code.statements(slot.source) if slot.is_code else ():
                text, is_import = ast.unparse(statement), isinstance(statement, ast.Import | ast.ImportFrom)
                if slot.role != "answer" and is_checker(statement):
                    self.limits |= code.needed(text)
                if slot.role == "unlocked" and (is_import or is_checker(statement)):
                    self.unlocked.setdefault(position, []).append(text)
                elif not (slot.is_masters or is_import):
                    self.free |= code.defined(text)
                self.free |= {
                    name for n in ast.walk(statement) if isinstance(n, ast.Global) for name in n.names
                }
        self.modules = {
            name for source in master.code("locked", "unlocked", "test") for name in imported(source)
        }

    def rules(self, learning: bool, their_modules: list[str]) -> dict[str, Any]:
        """For `running.guards.Guards`."""
        lists = {
            "free": self.free,
            "limits": self.limits,
            "modules": self.modules,
            "their_modules": their_modules,
        }
        return {name: sorted(values) for name, values in lists.items()} | {"learning": learning}


def _operands(verdict: ast.expr) -> list[ast.expr]:
    match verdict:
        case ast.Compare(left=left, comparators=rest):
            return [left, *rest]
        case ast.Call(args=arguments, keywords=keywords):
            return [*arguments, *(keyword.value for keyword in keywords)]
    return []
