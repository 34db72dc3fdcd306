"""Trees as a person types them: `cos(x) + (x * y)`. Neither direction recurses."""

import math
import re
import unicodedata
from dataclasses import dataclass

from ..errors import InputError
from ..genomes.tree import ARITY, Token, Tree, checked, subtree_sizes
from ..limits import MAX_FILE_BYTES, MAX_NODES

_INFIX = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
_NEGATE = "negate"
_PRECEDENCE = {"add": 1, "sub": 1, "mul": 2, "div": 2, _NEGATE: 3, "pow": 4}
_ALIASES: dict[str, Token] = {"r": "radius", "pi": math.pi, "gauss": "gaussian", "frac": "fract"}
# What word processors and web pages put in place of plain signs.
_TYPOGRAPHY = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "*"}
    | {"\N{MIDDLE DOT}": "*", "\N{DIVISION SIGN}": "/", "\N{GREEK SMALL LETTER PI}": "pi"}
    | {"\N{SUPERSCRIPT TWO}": "^2", "\N{SUPERSCRIPT THREE}": "^3"}
    | {"\N{ZERO WIDTH NO-BREAK SPACE}": " ", "\N{ZERO WIDTH SPACE}": " "}
)
_WORDS = re.compile(
    r"#[^\r\n]*|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    r"|(?P<name>[a-z_][a-z_0-9]*)(?P<call>\s*\()?|\*\*|\S",
    re.IGNORECASE,
)

# A parsed value: its root, then its arguments.
_Node = tuple[Token, tuple["_Node", ...]]


@dataclass
class _Bracket:
    function: str | None
    word: re.Match[str]
    arguments: int = 1


def parse(text: str) -> Tree:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"the formula is longer than {MAX_FILE_BYTES:,} characters")
    parser = _Parser()
    for count, word in enumerate(_WORDS.finditer(text.translate(_TYPOGRAPHY))):
        if count > 4 * MAX_NODES or parser.nodes > MAX_NODES:
            raise InputError(f"the formula has more than {MAX_NODES:,} nodes")
        if not word[0].startswith("#"):
            (parser.take_value if parser.wants_value else parser.take_operator)(word)
    tokens, waiting = [], [parser.finish()]
    while waiting:
        token, arguments = waiting.pop()
        tokens.append(token)
        waiting.extend(reversed(arguments))
    return checked(tokens)


def _fault(word: re.Match[str], cause: str) -> InputError:
    lines = re.split(r"\r\n?|\n", word.string[: word.start()])
    line = f"line {len(lines)}, " if len(lines) > 1 else ""
    return InputError(f"{cause} ({line}column {len(lines[-1]) + 1})")


def _shown(word: re.Match[str]) -> str:
    text = word["name"] or word[0]
    return repr(text[:30]) if text.isascii() else unicodedata.name(text[0], "a stray sign").lower()


class _Parser:
    """Dijkstra's shunting yard."""

    def __init__(self) -> None:
        self.values: list[_Node] = []
        self.pending: list[str | _Bracket] = []
        self.wants_value = True
        self.nodes = 0

    def take_value(self, word: re.Match[str]) -> None:
        name = (word["name"] or "").lower()
        token = float(word[0]) if word["number"] else _ALIASES.get(name, name)
        if word[0] == "(":
            self.pending.append(_Bracket(None, word))
        elif word[0] == "-":
            self.pending.append(_NEGATE)
        elif word[0] == "+":
            pass
        elif token == "":
            raise _fault(word, f"expected a value, not {_shown(word)}")
        elif isinstance(token, str) and token not in ARITY:
            raise _fault(word, f"unknown name {_shown(word)}")
        elif ARITY.get(token):
            if not word["call"]:
                raise _fault(word, f"{name} needs its argument in parentheses")
            self.pending.append(_Bracket(str(token), word))
        elif word["call"]:
            raise _fault(word, f"an operator such as * is missing after {_shown(word)}")
        else:
            self._build(token, 0)
            self.wants_value = False

    def take_operator(self, word: re.Match[str]) -> None:
        if word[0] in _INFIX:
            name = _INFIX[word[0]]
            self._reduce(_PRECEDENCE[name] + (name == "pow"))  # Powers group from the right.
            self.pending.append(name)
            self.wants_value = True
        elif word[0] == ",":
            bracket = self._open_bracket()
            if bracket is None or bracket.arguments >= ARITY.get(bracket.function or "", 1):
                raise _fault(word, "unexpected ','; decimals take a point, as in 0.5")
            bracket.arguments += 1
            self.wants_value = True
        elif word[0] == ")":
            bracket = self._open_bracket()
            if bracket is None:
                raise _fault(word, "this ')' closes nothing")
            self.pending.pop()
            if bracket.function:
                if bracket.arguments != ARITY[bracket.function]:
                    raise _fault(bracket.word, f"{bracket.function} takes two arguments")
                self._build(bracket.function, bracket.arguments)
        elif word.lastgroup or word[0] == "(":
            raise _fault(word, f"an operator such as * is missing before {_shown(word)}")
        else:
            raise _fault(word, f"unexpected {_shown(word)}")

    def finish(self) -> _Node:
        if self.wants_value:
            started = self.values or self.pending
            raise InputError("the formula ends too soon" if started else "the formula is empty")
        if bracket := self._open_bracket():
            raise _fault(bracket.word, "this '(' is never closed")
        return self.values[0]

    def _open_bracket(self) -> _Bracket | None:
        self._reduce(0)
        return self.pending[-1] if self.pending and isinstance(self.pending[-1], _Bracket) else None

    def _reduce(self, precedence: int) -> None:
        while self.pending:
            name = self.pending[-1]
            if isinstance(name, _Bracket) or _PRECEDENCE[name] < precedence:
                return
            self.pending.pop()
            operand = self.values[-1][0]
            if name != _NEGATE:
                self._build(name, 2)
            elif isinstance(operand, float):
                self.values[-1] = (-operand, ())
            else:
                self.values.insert(-1, (-1.0, ()))
                self._build("mul", 2)

    def _build(self, token: Token, arity: int) -> None:
        first = len(self.values) - arity
        self.values[first:] = [(token, tuple(self.values[first:]))]
        self.nodes += 1


_SIGNS = {"add": " + ", "sub": " - ", "mul": " * ", "div": " / "}


def write(tree: Tree) -> str:
    """Text that parses back to exactly this tree."""
    sizes = subtree_sizes(tree)
    parts = []
    # Either text, or a node with the lowest precedence that needs no parentheses there.
    waiting: list[str | tuple[int, int]] = [(0, 0)]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        index, floor = item
        token = tree[index]
        if not isinstance(token, str):
            parts.append(repr(token).removesuffix(".0"))
        elif token in _SIGNS:
            level = _PRECEDENCE[token]
            before, after = ("(", ")") if level < floor else ("", "")
            second = index + 1 + sizes[index + 1]
            waiting += [after, (second, level + 1), _SIGNS[token], (index + 1, level), before]
        elif ARITY[token] == 2:
            waiting += [")", (index + 1 + sizes[index + 1], 0), ", ", (index + 1, 0), f"{token}("]
        elif ARITY[token] == 1:
            waiting += [")", (index + 1, 0), f"{token}("]
        else:
            parts.append(token)
    return "".join(parts)
