"""What the lessons share: the three on logistic regression, and the comparison of solvers."""

from kaiki import TerminalMessages

message = TerminalMessages(__file__)
