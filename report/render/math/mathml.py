"""LaTeX formulas as MathML, with the checks that latex2mathml leaves out."""

import functools
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml import commands, exceptions
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import SYMBOLS

from ...core.errors import InputError, suggest
from ...core.terminal import TerminalMessages
from .mathml_core import adapt_to_browsers

message = TerminalMessages(__file__)

LONGEST_QUOTED = 60
STAND_IN = "KaikiText"
TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\?.", re.DOTALL)
TEXT = re.compile(
    r"(\\(?:text(?:bf|it|rm|sf|tt|normal|up)?|mbox|operatorname\*?))\s*\{((?:\\.|[^\\{}]|\{[^{}]*\})*)\}", re.DOTALL
)
TEXT_SYMBOL = re.compile(r"\\textbackslash\b\s*|\\([a-zA-Z]+|.)|[{}]", re.DOTALL)
ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}")
CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]+);")

ENVIRONMENTS = {
    **{name: name for name in ("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix")},
    **{name: name for name in ("array", "cases")},
    **dict.fromkeys(("aligned", "align", "align*", "split"), "align*"),
    **dict.fromkeys(("gathered", "gather", "gather*", "equation", "equation*"), "displaylines"),
}
"""What latex2mathml calls each environment."""
RESPELLINGS = {
    r"\\\\\[[-\d.]+[a-z]{2}\]": r"\\\\",
    r"\\mathrm\s*\{([a-zA-Z])\}": r"\\mathrm{ \1}",
    r"\\not\s*=": r"\\neq ",
    r"\\sim(?![a-zA-Z])": "∼",
    r"\\ast(?![a-zA-Z])": "∗",
    r"\\left\s*<": r"\\left\\langle ",
    r"\\right\s*>": r"\\right\\rangle ",
    r"\\arg\s*\\(max|min)(?![a-zA-Z])": r"\\arg\1 ",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"(?=\\tag\b)": r"\\qquad",
}
"""Correct LaTeX that the converter gets wrong, and a spelling that it gets right."""
NOT_MATHEMATICS = r"\href \style \class \unicode \verb \def \newcommand \newenvironment \DeclareMathOperator \math"
CLOSERS = {"{": "}", r"\left": r"\right"}
ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "msubsup": 3, "munderover": 3}
DEEPEST = 40
PROBLEMS = {
    exceptions.DoubleSubscriptsError: "two_subscripts",
    exceptions.DoubleSuperscriptsError: "two_superscripts",
    exceptions.InvalidAlignmentError: "bad_alignment",
    exceptions.InvalidWidthError: "bad_width",
    exceptions.LimitsMustFollowMathOperatorError: "stray_limits",
    RecursionError: "too_deep",
}


@functools.lru_cache(maxsize=1024)
def to_mathml(latex: str, *, block: bool = False) -> str:
    try:
        math = _convert(latex, block)
    except InputError as error:
        line = " ".join(latex.split())
        quoted = line if len(line) <= LONGEST_QUOTED else f"{line[:LONGEST_QUOTED]}..."
        raise InputError(message("bad_formula", formula=quoted, problem=str(error))) from None
    math.attrib = {"display": "block"} if block else {}
    adapt_to_browsers(math)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _convert(latex: str, block: bool) -> Element:
    if not latex.strip():
        raise InputError(message("empty"))
    # The converter ends \text at the first brace and takes only letters in \operatorname, so it gets a stand-in.
    texts: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        texts.append(TEXT_SYMBOL.sub(_text_symbol, match[2]))
        return f"{match[1]}{{{STAND_IN}{'x' * len(texts)}}}"

    source = TEXT.sub(set_aside, latex)
    for pattern, spelling in RESPELLINGS.items():
        source = re.sub(pattern, spelling, source)
    tokens = TOKEN.findall(source)
    _check_commands(tokens)
    _check_nesting(tokens)
    source = ENVIRONMENT.sub(lambda match: f"\\{match[1]}{{{ENVIRONMENTS[match[2]]}}}", source)
    if r"\\" in tokens and not ENVIRONMENT.search(source) and r"\substack" not in tokens:
        # Browsers break a formula only between the rows of a table.
        source = rf"\begin{{displaylines}}{source}\end{{displaylines}}"
    try:
        math = convert_to_element(source, display="block" if block else "inline")
    except Exception as error:  # Its errors share no base class, and cut-off input also raises built-in ones.
        raise InputError(message(PROBLEMS.get(type(error), "missing_argument"))) from None
    for element in math.iter():
        if len(element) != ARGUMENTS.get(element.tag, len(element)):
            raise InputError(message("missing_argument"))
        if element.text and element.text.startswith(STAND_IN):
            element.text = re.sub(r"[ \n]+", "\xa0", texts[element.text.removeprefix(STAND_IN).count("x") - 1])
        elif element.text and re.match(r"\\[a-zA-Z]", element.text):
            raise InputError(message("misused", command=element.text))
        elif element.text:
            element.text = CHARACTER_REFERENCE.sub(lambda match: chr(int(match[1], 16)), element.text)
    return math


def _text_symbol(match: re.Match[str]) -> str:
    if match[1] is None:
        return "" if match[0] in "{}" else "\\"
    if match[1].isascii() and match[1].isalpha():
        raise InputError(message("inside_text", command=match[0]))
    return " " if match[1] in ",;:" else match[1]


@functools.cache
def _known_commands() -> frozenset[str]:
    names = set(SYMBOLS)
    for value in vars(commands).values():
        members = value if isinstance(value, tuple | dict) else [value]
        names.update(member for member in members if isinstance(member, str))
    usable = {name for name in names if re.fullmatch(r"\\[a-zA-Z]+", name)}
    return frozenset(usable - {*NOT_MATHEMATICS.split(), commands.BEGIN, commands.END})


def _check_commands(tokens: list[str]) -> None:
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if environment := ENVIRONMENT.fullmatch(token):
            if environment[2] not in ENVIRONMENTS:
                hint = suggest(environment[2], ENVIRONMENTS)
                raise InputError(message("no_environment", name=environment[2], hint=hint))
        elif token == "%":
            raise InputError(message("bare_percent"))
        elif token in "¥￥＼" and following.isascii() and following.isalpha():
            raise InputError(message("not_a_backslash", sign=token))
        elif re.fullmatch(r"\\(?:[^\s\\{}!,:;>|_%#$&].*)?", token) and token not in _known_commands():
            # In this order, \sigma is offered rather than \Sigma, which differs only by case.
            raise InputError(message("no_command", command=token, hint=suggest(token, sorted(_known_commands()))))


def _check_nesting(tokens: list[str]) -> None:
    open_groups: list[tuple[str, str]] = []
    for token in tokens:
        if token in CLOSERS or token.startswith(r"\begin"):
            open_groups.append((token, CLOSERS.get(token) or token.replace("begin", "end", 1)))
            if len(open_groups) > DEEPEST:
                raise InputError(message("too_deep"))
        elif token in CLOSERS.values() or token.startswith(r"\end"):
            if not open_groups:
                raise InputError(message("closes_nothing", closing=token))
            if open_groups[-1][1].replace(" ", "") != token.replace(" ", ""):
                break
            open_groups.pop()
        elif token == "&" and not any(opener.startswith(r"\begin") for opener, _ in open_groups):
            raise InputError(message("stray_ampersand", example=r"\begin{aligned}"))
    if open_groups:
        raise InputError(message("not_closed", opening=open_groups[-1][0], closing=open_groups[-1][1]))
