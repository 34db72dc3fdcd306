"""Trees as a person types them: `cos(x) + (x * y)`. Neither direction recurses."""

import math
import re
import unicodedata
from dataclasses import dataclass

from ...support.errors import InputError
from ...support.limits import MAX_FILE_BYTES, MAX_NODES
from .tree import ARITY, Token, Tree, checked, subtree_sizes

_INFIX = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
_NEGATE = "negate"
_PRECEDENCE = {"add": 1, "sub": 1, "mul": 2, "div": 2, _NEGATE: 3, "pow": 4}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_ALIASES: dict[str, Token] = {
    "r": "radius", "gauss": "gaussian", "frac": "fract", "ln": "log", "lerp": "mix",
    "\N{GREEK SMALL LETTER PI}": math.pi, **_CONSTANTS,
}  # fmt: skip
_KNOWN_NAMES = ", ".join(sorted(map(str, [*ARITY, *_CONSTANTS])))
# How many arguments a function takes. `_Parser._call` rewrites the counts that a tree lacks.
_ARGUMENTS = {name: ("one", "two", "three")[arity - 1] for name, arity in ARITY.items() if arity}
_ARGUMENTS |= dict.fromkeys(("min", "max"), "two or more")
_ARGUMENTS |= {"log": "one or two", "clamp": "one or three"}
# What word processors and web pages put in place of plain signs.
_TYPOGRAPHY = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "*"}
    | {"\N{MIDDLE DOT}": "*", "\N{DIVISION SIGN}": "/"}
    | {"\N{SUPERSCRIPT TWO}": "^2", "\N{SUPERSCRIPT THREE}": "^3"}
    | {"\N{ZERO WIDTH NO-BREAK SPACE}": " ", "\N{ZERO WIDTH SPACE}": " "}
)
_WORDS = re.compile(
    r"#[^\r\n]*|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    # A run of axes, such as `xy`, is a name for each letter.
    r"|(?P<name>\N{GREEK SMALL LETTER PI}|[xyz](?=[xyz]{1,8}\b)|[a-z_][a-z_0-9]*)|\*\*|\S",
    re.IGNORECASE,
)
# `z =` or `f(x, y) =`, after any comments.
_LEFT_SIDE = re.compile(
    r"(?:\s|#[^\r\n]*)*+[fz]\s*+(?:\(\s*x\s*,\s*y\s*(?:,\s*z\s*)?\)\s*)?=", re.IGNORECASE
)
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]")
_DECIMAL_ADVICE = "decimals take a point, as in 0.5"

# A parsed value: its root, then its arguments.
_Node = tuple[Token, tuple["_Node", ...]]


@dataclass
class _Bracket:
    function: str | None
    word: re.Match[str]
    arguments: int = 1
    # A comma between two digits, which may have been meant as a decimal point.
    doubtful_comma: re.Match[str] | None = None


def parse(text: str) -> Tree:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"the formula is longer than {MAX_FILE_BYTES:,} characters")
    parser, text = _Parser(), text.translate(_TYPOGRAPHY)
    left_side = _LEFT_SIDE.match(text)
    for count, word in enumerate(_WORDS.finditer(text, left_side.end() if left_side else 0)):
        if count > 4 * MAX_NODES or parser.nodes > MAX_NODES:
            raise InputError(f"the formula has more than {MAX_NODES:,} nodes")
        if not word[0].startswith("#"):
            parser.take(word)
    tokens, waiting = [], [parser.finish()]
    while waiting:
        token, arguments = waiting.pop()
        tokens.append(token)
        waiting.extend(reversed(arguments))
    return checked(tokens)


def _fault(word: re.Match[str], cause: str, advice: str = "") -> InputError:
    lines = re.split(r"\r\n?|\n", word.string[: word.start()])
    line = f"line {len(lines)}, " if len(lines) > 1 else ""
    return InputError(f"{cause} ({line}column {len(lines[-1]) + 1}){advice and '; '}{advice}")


def _shown(word: re.Match[str]) -> str:
    text = word[0]
    return repr(text[:30]) if text.isascii() else unicodedata.name(text[0], "a stray sign").lower()


def _token(word: re.Match[str]) -> Token:
    name = word[0].lower()
    token = float(name) if word["number"] else _ALIASES.get(name, name)
    if isinstance(token, str) and token not in ARITY:
        raise _fault(word, f"unknown name {_shown(word)}", f"the names are {_KNOWN_NAMES}")
    return token


class _Parser:
    """Dijkstra's shunting yard."""

    def __init__(self) -> None:
        self.values: list[_Node] = []
        self.pending: list[str | _Bracket] = []
        self.wants_value = True
        self.nodes = 0
        self.previous: re.Match[str] | None = None
        # A function whose name has been read, but not yet its parenthesis.
        self.named: _Bracket | None = None

    def take(self, word: re.Match[str]) -> None:
        if self.named:
            self._open_call(self.named, word[0])
        elif self.previous and self.previous[0] == ";" and word[0] != ";":
            raise _fault(word, "only one formula can be read, and ';' has ended it")
        elif self.wants_value:
            self._take_value(word)
        else:
            self._take_operator(word)
        self.previous = word

    def finish(self) -> _Node:
        if self.named:
            self._open_call(self.named, "")
        if self.wants_value:
            started = self.values or self.pending
            raise InputError("the formula ends too soon" if started else "the formula is empty")
        if bracket := self._open_bracket():
            raise _fault(bracket.word, "this '(' is never closed")
        return self.values[0]

    def _open_call(self, call: _Bracket, next_word: str) -> None:
        if next_word != "(":
            raise _fault(call.word, f"{call.function} needs its argument in parentheses")
        self.pending.append(call)
        self.named = None

    def _take_value(self, word: re.Match[str]) -> None:
        if word[0] == "(":
            self.pending.append(_Bracket(None, word))
        elif word[0] == "-":
            self.pending.append(_NEGATE)
        elif word.lastgroup:
            token = _token(word)
            if ARITY.get(token):
                self.named = _Bracket(str(token), word)
            else:
                self._build(token, 0)
                self.wants_value = False
        elif word[0] != "+":
            raise _fault(word, f"expected a value, not {_shown(word)}")

    def _take_operator(self, word: re.Match[str]) -> None:
        if word[0] in _INFIX:
            self._push_operator(_INFIX[word[0]])
        elif word[0] == ",":
            self._next_argument(word)
        elif word[0] == ")":
            bracket = self._open_bracket()
            if bracket is None:
                raise _fault(word, "this ')' closes nothing")
            self.pending.pop()
            if bracket.function:
                self._call(bracket.function, bracket)
        elif word.lastgroup or word[0] == "(":
            self._multiply_implicitly(word)
        elif word[0] == "=":
            raise _fault(word, "unexpected '='", "a formula may begin with z = or f(x, y) =")
        elif word[0] != ";":
            raise _fault(word, f"unexpected {_shown(word)}")

    def _push_operator(self, name: str) -> None:
        self._reduce(_PRECEDENCE[name] + (name == "pow"))  # Powers group from the right.
        self.pending.append(name)
        self.wants_value = True

    def _multiply_implicitly(self, word: re.Match[str]) -> None:
        assert self.previous
        gap = word.string[self.previous.end() : word.start()]
        # Neither `1 000` nor two formulas on two lines are read as a product.
        if word["number"] or "\n" in gap or "\r" in gap:
            raise _fault(word, f"an operator such as * is missing before {_shown(word)}")
        if word["name"]:
            _token(word)  # An unknown name is the more useful thing to be told.
        self._reduce(_PRECEDENCE[_NEGATE])
        if self.pending[-1:] == ["div"]:
            cause = f"it is unclear whether {_shown(word)} is part of the divisor"
            raise _fault(word, cause, "use parentheses, as in (1/2)x or 1/(2x)")
        self._push_operator("mul")
        self._take_value(word)

    def _next_argument(self, comma: re.Match[str]) -> None:
        bracket = self._open_bracket()
        if bracket is None or bracket.function is None:
            raise _fault(comma, "unexpected ','", _DECIMAL_ADVICE)
        if _DECIMAL_COMMA.match(comma.string, comma.start() - 1):
            bracket.doubtful_comma = comma
        bracket.arguments += 1
        self.wants_value = True

    def _call(self, name: str, bracket: _Bracket) -> None:
        count = bracket.arguments
        if count == ARITY[name]:
            self._build(name, count)
        elif count > ARITY[name] and bracket.doubtful_comma:
            advice = f"{_DECIMAL_ADVICE}, and arguments a space, as in 0, 5"
            raise _fault(bracket.doubtful_comma, "this ',' stands between two digits", advice)
        elif name in ("min", "max") and count > 2:
            for _ in range(count - 1):
                self._build(name, 2)
        elif name == "log" and count == 2:
            self.values[-2:] = [("log", (each,)) for each in self.values[-2:]]
            self._build("div", 2)
        elif name == "clamp" and count == 1:
            self.values += [(0.0, ()), (1.0, ())]
            self._build(name, 3)
        else:
            plural = "" if _ARGUMENTS[name] == "one" else "s"
            raise _fault(bracket.word, f"{name} takes {_ARGUMENTS[name]} argument{plural}")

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
_CONSTANT_NAMES = {number: name for name, number in _CONSTANTS.items()}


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
            parts.append(_CONSTANT_NAMES.get(token) or repr(token).removesuffix(".0"))
        elif token in _SIGNS:
            level = _PRECEDENCE[token]
            before, after = ("(", ")") if level < floor else ("", "")
            second = index + 1 + sizes[index + 1]
            waiting += [after, (second, level + 1), _SIGNS[token], (index + 1, level), before]
        elif ARITY[token]:
            starts = [index + 1]
            while len(starts) < ARITY[token]:
                starts.append(starts[-1] + sizes[starts[-1]])
            waiting.append(")")
            for start in reversed(starts):
                waiting += [(start, 0), f"{token}(" if start == index + 1 else ", "]
        else:
            parts.append(token)
    return "".join(parts)
