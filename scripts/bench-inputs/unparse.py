"""Turns some of Python's own library into source again, with the deep stacks of a tree walk."""

import ast
import pathlib

for path in sorted(pathlib.Path(ast.__file__).parent.glob("[a-p]*.py")):
    ast.unparse(ast.parse(path.read_bytes()))
